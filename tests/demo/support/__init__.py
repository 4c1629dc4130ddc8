"""What the demo's tests share."""
