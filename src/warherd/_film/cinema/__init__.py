"""`--camera cinema`: a director who cuts."""
