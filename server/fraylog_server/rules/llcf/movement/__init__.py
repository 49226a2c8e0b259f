"""Where figures go, and how."""
