"""What a translated program runs on. Each program gets only the definitions that it reaches."""
