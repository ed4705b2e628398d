package fault

// CheckVersion refuses an edit that was made to an older version than the stored one.
func CheckVersion(expected, stored int) error {
	if expected != stored {
		return New(EditedMeanwhile, "this has been edited since you opened it; load it again")
	}
	return nil
}
