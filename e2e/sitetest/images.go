package sitetest

import (
	"bytes"
	"image"
	"image/png"
	"mime/multipart"
	"net/http"
	"path/filepath"

	"github.com/stretchr/testify/require"

	"madang/internal/teststores"
)

// imageFlags keeps images where they would be on the embedded stores.
func imageFlags(stores teststores.Stores) []string {
	if stores.MySQL == "" {
		return []string{"--s3="} // Not the one in MADANG_S3.
	}
	return []string{"--s3=", "--images-folder", filepath.Join(stores.Folder, "images")}
}

// SendFile posts a file to /uploads, with headers as Request takes them.
func (s *Front) SendFile(file []byte, headers ...string) Reply {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", "photo.jpg")
	require.NoError(s.t, err)
	_, _ = part.Write(file) // A buffer takes anything.
	require.NoError(s.t, form.Close())
	return s.Request(http.MethodPost, "/uploads", body.String(), append(headers, "Content-Type: "+form.FormDataContentType())...)
}

// Picture is a small PNG.
func (s *Front) Picture() []byte {
	var file bytes.Buffer
	require.NoError(s.t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 6))))
	return file.Bytes()
}

// Upload has a member upload a Picture, and returns its address.
func (s *Front) Upload(by *Client) string {
	s.t.Helper()
	reply := s.SendFile(s.Picture(), "Authorization: Bearer "+by.Token)
	require.Equal(s.t, http.StatusCreated, reply.Status, reply.Text)
	return reply.Body.Get("url").Str
}

// Download gets a path of the site as a user or a guest.
func (s *Front) Download(by *Client, path string) Reply {
	s.t.Helper()
	if by.Token == "" {
		return s.Request(http.MethodGet, path, "")
	}
	return s.Request(http.MethodGet, path, "", "Authorization: Bearer "+by.Token)
}
