package fault

import "time"

// WrongFormat refuses a file for what it is. The format is a name such as HEIC, or empty if it is unknown.
func WrongFormat(format, message string) error {
	e := newError(UnsupportedFormat, message)
	e.Format = format
	return e
}

// OverAllowance refuses a member who has stored as much as they may for now.
func OverAllowance(flag, problem string, wait time.Duration) error {
	return forNow(allowanceUsed, flag, problem, wait)
}

// Full reports that a store has no room for more of something. Unlike an outage, it waits for the operator.
func Full(what string, cause error) error {
	return causedBy(cause, storageFull, "the site has no room for more "+what+"; tell an admin")
}
