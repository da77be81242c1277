"""What people do with dice."""
