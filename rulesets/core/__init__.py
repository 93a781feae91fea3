"""What every game shares. Pure and synchronous: dice and time are passed in."""
