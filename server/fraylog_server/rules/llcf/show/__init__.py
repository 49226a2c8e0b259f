"""The fight in words and as a drawing."""
