package desk

func (desk *Desk) brief() string {
	// expect: prompt
	return "You are the lock keeper, and say when it opens next."
}
