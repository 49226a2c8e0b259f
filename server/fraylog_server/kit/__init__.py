"""What any rule set would otherwise write for itself. It is pure, and public."""
