package host

// Route is an address of the site that a subgraph answers in plain HTTP, such as that of uploads. The gateway
// forwards each request with its signed viewer, and streams the bodies both ways.
type Route struct {
	// Pattern is one for http.ServeMux, with a method. The subgraph gives its handler to Host.Routes.
	Pattern string
	// Rate names the rate that each request draws on. Without one, a GET counts as a query and the rest as mutations.
	Rate string
}
