package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

const (
	// The library's own defaults would keep a member waiting for minutes on a store that is down.
	s3Attempts      = 3
	s3AnswerTimeout = 10 * time.Second
)

// errBadURL quotes no part of the URL, which may hold a secret.
var errBadURL = errors.New("it must look like https://KEY:SECRET@host/bucket, with %2F for a slash in the secret")

// S3 is a Store in a bucket, which the first Put creates if it has to.
type S3 struct {
	client                 minio.Core
	transport              *http.Transport
	bucket, prefix, region string
}

// NewS3 makes no request. The address is http(s)://KEY:SECRET@host/bucket, and may go on with a folder and
// ?region=NAME. Without keys it takes those of the AWS_ variables. Files go in a folder named for the namespace.
func NewS3(address, namespace string) (*S3, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errBadURL
	}
	bucket, folder, _ := strings.Cut(strings.Trim(parsed.Path, "/"), "/")
	if s3utils.CheckValidBucketName(bucket) != nil {
		return nil, errBadURL
	}
	keys := credentials.NewEnvAWS()
	if secret, given := parsed.User.Password(); given {
		keys = credentials.NewStaticV4(parsed.User.Username(), secret, "")
	}
	isTLS := parsed.Scheme == "https"
	s := &S3{bucket: bucket, prefix: path.Join(folder, namespace) + "/", region: parsed.Query().Get("region")}
	if s.transport, err = minio.DefaultTransport(isTLS); err != nil {
		return nil, err
	}
	s.transport.ResponseHeaderTimeout = s3AnswerTimeout
	s.client.Client, err = minio.New(parsed.Host, &minio.Options{Creds: keys, Secure: isTLS, Transport: s.transport, Region: s.region, MaxRetries: s3Attempts})
	if err != nil {
		return nil, errBadURL
	}
	return s, nil
}

// Close drops its idle connections.
func (s *S3) Close() { s.transport.CloseIdleConnections() }

// Kind implements Store.
func (*S3) Kind() string { return KindS3 }

// Put implements Store.
func (s *S3) Put(ctx context.Context, name, mediaType string, data []byte) error {
	err := s.put(ctx, name, mediaType, data)
	if codeOf(err) == minio.NoSuchBucket {
		// This fails if another Put has made it first, so only the second attempt counts.
		notMade := s.client.MakeBucket(ctx, s.bucket, minio.MakeBucketOptions{Region: s.region})
		if err = s.put(ctx, name, mediaType, data); codeOf(err) == minio.NoSuchBucket {
			return errors.Join(err, notMade)
		}
	}
	// S3 has no code for this, so each server has its own.
	if code := codeOf(err); strings.Contains(code, "Full") || strings.Contains(code, "Quota") || code == "InsufficientCapacity" {
		return fmt.Errorf("%w: %w", ErrFull, err)
	}
	return err
}

func (s *S3) put(ctx context.Context, name, mediaType string, data []byte) error {
	// One request, since the parts of an upload in several could be left behind. The store checks it by its MD5.
	options := minio.PutObjectOptions{ContentType: mediaType, DisableMultipart: true, SendContentMd5: true, DisableContentSha256: true}
	_, err := s.client.Client.PutObject(ctx, s.bucket, s.prefix+name, bytes.NewReader(data), int64(len(data)), options)
	return err
}

// Open implements Store.
func (s *S3) Open(ctx context.Context, name string, offset int64) (io.ReadCloser, error) {
	var options minio.GetObjectOptions
	if offset > 0 {
		options.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	body, _, _, err := s.client.GetObject(ctx, s.bucket, s.prefix+name, options)
	if isAbsent(err) {
		return nil, ErrMissing
	}
	return body, err
}

// Size implements Store.
func (s *S3) Size(ctx context.Context, name string) (int64, error) {
	info, err := s.client.StatObject(ctx, s.bucket, s.prefix+name, minio.StatObjectOptions{})
	if isAbsent(err) {
		return 0, ErrMissing
	}
	return info.Size, err
}

// Delete implements Store.
func (s *S3) Delete(ctx context.Context, name string) error {
	if err := s.client.RemoveObject(ctx, s.bucket, s.prefix+name, minio.RemoveObjectOptions{}); !isAbsent(err) {
		return err
	}
	return nil
}

// Ping implements Store.
func (s *S3) Ping(ctx context.Context) error {
	_, err := s.client.BucketExists(ctx, s.bucket)
	return err
}

func codeOf(err error) string { return minio.ToErrorResponse(err).Code }

func isAbsent(err error) bool {
	return codeOf(err) == minio.NoSuchKey || codeOf(err) == minio.NoSuchBucket
}
