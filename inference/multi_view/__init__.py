"""What a multi-view dataset is made of, apart from its pictures: cameras, landmarks and expressions."""
