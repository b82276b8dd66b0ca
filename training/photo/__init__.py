"""The networks and statistics that turn a photograph into a head."""
