// Package split tests a site whose services are separate processes.
package split
