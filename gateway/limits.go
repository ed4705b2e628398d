package gateway

// Limits is what the operator allows a client. The tags make each a flag and a MADANG_ variable.
type Limits struct {
	RateLimits bool `group:"Limits" default:"true" help:"Limit how often a client may sign in, write and query. Turn it off with --rate-limits=false."`
}
