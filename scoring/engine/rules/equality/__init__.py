"""What "equal" means for each kind of math. Each class here holds a rule's math, and says what `equals` it."""
