"""Every network that the trainer knows. Complex values are a last axis of size 2."""
