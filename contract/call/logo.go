package call

import (
	"madang/contract/upload"
	"madang/internal/rpc"
)

// Logo answers with the site's present logo, or with the empty name. It is exact.
var Logo = rpc.NewCall[struct{}, upload.Name]("logo", "account")
