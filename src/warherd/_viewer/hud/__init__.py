"""What is drawn over the picture. A panel is a function of the session, called once a frame."""
