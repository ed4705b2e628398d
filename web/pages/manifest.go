package pages

import (
	"encoding/json"
	"fmt"

	"madang/contract/upload"
	"madang/web"
)

type icon struct {
	Source string `json:"src"`
	Sizes  string `json:"sizes"`
}

// leastIcon is the smallest with which Chrome installs a site.
const leastIcon = 144

// manifest lets a phone install the site.
func manifest(v *visit) (document, error) {
	var data struct{ Site site }
	if err := v.ask(`query Manifest {`+siteFields+`}`, nil, &data); err != nil {
		return document{}, err
	}
	body, err := json.Marshal(map[string]any{
		"id": "/", "start_url": "/", "display": "standalone",
		"name": data.Site.Name, "description": data.Site.Description, "lang": data.Site.Language, "icons": []icon{iconOf(data.Site)},
	})
	return documentOf("application/manifest+json", body), err
}

// iconOf takes the logo if that is a square, and large enough.
func iconOf(s site) icon {
	if name, _, ok := upload.Parse(s.LogoURL); ok {
		if width, height := name.Size(); width == height && width >= leastIcon {
			return icon{s.LogoURL, fmt.Sprintf("%dx%d", width, height)}
		}
	}
	return icon{web.Icon, "any"}
}
