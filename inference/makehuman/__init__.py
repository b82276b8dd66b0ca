"""To and from MakeHuman: its assets on our heads, and our heads on its bodies."""
