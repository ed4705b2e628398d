package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/imagetest"
)

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	t.Parallel()
	for file, name := range map[string]string{
		"\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic":                       "HEIC",
		"\x00\x00\x00\x14ftypmif1\x00\x00\x00\x00mif1":                           "HEIC",
		"\x00\x00\x00\x1cftypmif1\x00\x00\x00\x00mif1avifmiaf":                   "AVIF",
		`<svg xmlns="http://www.w3.org/2000/svg"/>`:                              "SVG",
		"\ufeff<?xml version=\"1.0\"?>\n<!-- A logo -->\n<svg><script/></svg>":   "SVG",
		"<!DOCTYPE html><html><body><svg></svg>":                                 "HTML",
		"\n<script>alert(1)</script>":                                            "HTML",
		"BM\x3a\x00\x00\x00\x00\x00\x00\x00\x36\x00\x00\x00\x28\x00\x00\x00\x01": "BMP",
		"II*\x00\x08\x00\x00\x00":                                                "TIFF",
		"MM\x00*\x00\x00\x00\x08":                                                "TIFF",
		"%PDF-1.7\n":                                                             "PDF",
		"just words":                                                             "",
		"":                                                                       "",
	} {
		_, err := try(t, []byte(file))
		assert.Equal(t, &FormatError{Format: name}, err, "%q", file)
		assert.ErrorContains(t, err, name)
	}
}

func TestBombsAreRefusedWithoutWaitingToBeDecoded(t *testing.T) {
	t.Parallel()
	photo := imagetest.JPEG(flat(16, 16, red))
	header, scan := bytes.Index(photo, []byte{0xff, markerBaseline}), bytes.Index(photo, []byte{0xff, markerScan})
	hugePhoto := slices.Concat(photo[:header+5], []byte{0xff, 0xf0, 0xff, 0xf0}, photo[header+9:])
	big, dot := image.Pt(8000, 8000), image.Pt(1, 1)
	dotFrame := webpFrame(image.Point{}, dot, flatWebP(dot, red))
	// Nothing can be decoded, so any other file would be answered with ErrBusy.
	p := NewProcessor()
	require.True(t, p.memory.TryAcquire(memoryBudget))
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"a PNG of 50,000 by 50,000":     {claimingPNG(t, 50_000, 50_000, 8, 0), ErrTooManyPixels},
		"a PNG just over the limit":     {claimingPNG(t, 11_000, 10_001, 8, 0), ErrTooManyPixels},
		"a PNG of the largest size":     {claimingPNG(t, 1<<32-1, 1<<32-1, 8, 0), ErrTooManyPixels},
		"a line of 100 million":         {claimingPNG(t, 100_000_000, 1, 8, 0), ErrTooManyPixels},
		"a deep, interlaced PNG":        {claimingPNG(t, 10_000, 10_000, 16, 1), ErrTooComplex},
		"a JPEG of 65,520 by 65,520":    {hugePhoto, ErrTooManyPixels},
		"a JPEG of 1,000 scans":         {slices.Insert(slices.Clone(photo), scan, bytes.Repeat(photo[scan:len(photo)-2], 1000)...), ErrTooComplex},
		"a GIF of 10,000 tiny frames":   {repeatedGIF(t, dot, 10_000), ErrTooManyFrames},
		"a GIF of 111 million in all":   {repeatedGIF(t, image.Pt(1000, 1000), 111), ErrTooManyPixels},
		"a WebP of 16,000 by 16,000":    {webpFile(0, big.Mul(2), flatWebP(big.Mul(2), red)), ErrTooManyPixels},
		"a WebP of 128 million in all":  {webpFile(webpAnimated, big, webpLoop, dotFrame, dotFrame), ErrTooManyPixels},
		"a file of 20 MiB and one byte": {append(slices.Clone(photo), make([]byte, MaxBytes+1-len(photo))...), ErrTooManyBytes},
	} {
		_, err := p.Process(t.Context(), bytes.NewReader(c.file), int64(len(c.file)))
		assert.Equal(t, c.want, err, name)
	}
}

func TestLargestOrdinaryImagesFitTheBudget(t *testing.T) {
	t.Parallel()
	photo := imagetest.Photo(16, 16)
	header := bytes.Index(photo, []byte{0xff, markerBaseline})
	copy(photo[header+5:], []byte{9000 >> 8, 9000 & 0xff, 12_000 >> 8, 12_000 & 0xff})
	for _, file := range [][]byte{photo, claimingPNG(t, 11_000, 10_000, 8, 0), claimingPNG(t, 2560, 40_000, 8, 0), repeatedGIF(t, image.Pt(1000, 1000), 110)} {
		s, err := inspect(file)
		require.NoError(t, err)
		assert.Less(t, s.memory(MaxBytes), int64(memoryBudget), s.size)
	}
}

// It is not parallel, since it counts what the whole process allocates.
func TestEstimateOfMemoryCoversAllThatIsAllocated(t *testing.T) {
	size := image.Pt(3000, 1000)
	for name, file := range map[string][]byte{
		"photo": imagetest.Photo(size.Y, size.X),
		"PNG":   pngOf(t, quarters(size.X, size.Y, none, red, green, blue)),
		"WebP":  webpFile(webpAnimated, size, webpLoop, bytes.Repeat(webpFrame(image.Point{}, size, flatWebP(size, red)), 3)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s, err := inspect(file)
		require.NoError(t, err)
		_, err = s.render(t.Context())
		require.NoError(t, err)
		runtime.ReadMemStats(&after)
		assert.Less(t, int64(after.TotalAlloc-before.TotalAlloc), s.memory(int64(len(file))), name)
	}
}

func samples(t testing.TB) map[string][]byte {
	size, img := image.Pt(16, 16), quarters(16, 16, none, red, green, blue)
	return map[string][]byte{
		"JPEG": imagetest.JPEG(img, imagetest.ExifSegment(6)), "PNG": pngOf(t, img), "APNG": apngOf(t, []image.Image{img, img}),
		"GIF": gifOf(t, size, img), "lossy WebP": lossyWebP(t),
		"animated WebP": webpFile(webpAnimated, size, webpLoop, bytes.Repeat(webpFrame(image.Point{}, size, flatWebP(size, red)), 2)),
	}
}

func TestFileThatIsCutShortIsDamaged(t *testing.T) {
	t.Parallel()
	const signature = 16
	for name, file := range samples(t) {
		for length := signature; length < len(file)-1; length++ { // Browsers show a GIF without its last byte.
			_, err := try(t, file[:length])
			require.ErrorIs(t, err, ErrDamaged, "%d bytes of a %s", length, name)
		}
	}
}

func TestDamageInALaterFrameIsFound(t *testing.T) {
	t.Parallel()
	size := image.Pt(16, 16)
	good := webpFrame(image.Point{}, size, flatWebP(size, red))
	animatedGIF := gifOf(t, size, flat(16, 16, red), quarters(16, 16, red, green, blue, white))
	copy(animatedGIF[len(animatedGIF)-12:], bytes.Repeat([]byte{0xff}, 8))
	for name, file := range map[string][]byte{
		"bad pixels":              animatedGIF,
		"larger than it declares": webpFile(webpAnimated, size, webpLoop, good, webpFrame(image.Point{}, size, flatWebP(image.Pt(16_000, 16_000), red))),
		"outside the image":       webpFile(webpAnimated, size, webpLoop, good, webpFrame(image.Pt(8, 0), size, flatWebP(size, red))),
	} {
		_, err := try(t, file)
		assert.ErrorIs(t, err, ErrDamaged, name)
	}
}

func assertServedOrRefused(t *testing.T, file []byte) {
	if s, err := inspect(file); err == nil && area(s.size) > 100_000 {
		return // It would only be slow.
	}
	made, err := try(t, file)
	if _, isFormat := errors.AsType[*FormatError](err); isFormat || errors.Is(err, ErrDamaged) || errors.Is(err, ErrTooManyPixels) {
		return
	}
	require.NoError(t, err)
	assert.Equal(t, image.Pt(made.Width, made.Height), sizeOf(t, made.Full))
}

func TestAlteredFileIsServedOrRefused(t *testing.T) {
	t.Parallel()
	for _, file := range samples(t) {
		random := rand.New(rand.NewPCG(1, uint64(len(file))))
		for range 100 {
			altered := slices.Clone(file)
			altered[random.IntN(len(altered))] = byte(random.Uint32())
			assertServedOrRefused(t, altered)
		}
	}
}

func FuzzProcess(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file)
	}
	f.Add(imagetest.Photo(16, 16))
	f.Fuzz(assertServedOrRefused)
}

func TestImagesWaitForMemoryButNotForEverNorInAnyNumber(t *testing.T) {
	t.Parallel()
	file := pngOf(t, flat(8, 8, red))
	synctest.Test(t, func(t *testing.T) {
		p := NewProcessor()
		results := make(chan error, maxAdmitted+1)
		send := func(ctx context.Context, count int) {
			for range count {
				go func() {
					_, err := p.Process(ctx, bytes.NewReader(file), int64(len(file)))
					results <- err
				}()
			}
			synctest.Wait()
		}
		require.True(t, p.memory.TryAcquire(memoryBudget))

		send(t.Context(), maxAdmitted+1)
		require.Len(t, results, 1, "one too many is refused at once")
		for range maxAdmitted + 1 {
			assert.Equal(t, ErrBusy, <-results)
		}

		leaving, leave := context.WithCancel(t.Context())
		send(leaving, 1)
		leave()
		assert.Equal(t, context.Canceled, <-results)

		send(t.Context(), 3)
		require.Empty(t, results)
		p.memory.Release(memoryBudget)
		for range 3 {
			assert.NoError(t, <-results)
		}
		assert.True(t, p.memory.TryAcquire(memoryBudget), "all memory was given back")
	})
}

func BenchmarkPhotoOf12Megapixels(b *testing.B) {
	file := imagetest.Photo(4000, 3000)
	for b.Loop() {
		_, err := try(b, file)
		require.NoError(b, err)
	}
}
