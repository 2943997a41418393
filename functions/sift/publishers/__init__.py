"""What is known about hosts and their sections, shared by the judges and the rules."""
