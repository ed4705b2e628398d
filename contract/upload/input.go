package upload

import "madang/internal/fault"

// NotYours refuses an input that has to be the address of one of the viewer's uploads.
func NotYours(field string) error {
	return fault.BadInput(fault.BadURL, field, "must lead to one of your own uploads")
}
