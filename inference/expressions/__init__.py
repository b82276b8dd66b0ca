"""The 52 ARKit shape keys of any head, and the sliders that sit on top of them."""
