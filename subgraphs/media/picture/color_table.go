package picture

import (
	"image"
	"image/color"
)

// The distances between a table's samples. Each divides 255.
const (
	rgbStep  = 5
	cmykStep = 15
)

// colorTable converts colours by interpolating between samples. Putting each pixel through a profile's own
// arithmetic would take longer than all the other work on a photo.
type colorTable struct {
	step, side int
	// below has, for each level, the number of the sample that starts its interval.
	below [256]int
	// samples has a cube for each level of black, or one cube if there are three channels.
	samples []packedColor
}

// packedColor has red, green and blue in 21 bits each, so that one multiplication weighs all three.
type packedColor uint64

const (
	channelBits = 21
	// fraction is how many parts a sample divides one level into.
	fraction = 16
)

func newColorTable(step, cubes int, convert func(in [4]float64) (r, g, b float64)) *colorTable {
	side := 255/step + 1
	t := &colorTable{step: step, side: side, samples: make([]packedColor, side*side*side*cubes)}
	for level := range t.below {
		t.below[level] = min(level/step, side-2)
	}
	for i := range t.samples {
		var in [4]float64
		for channel, rest := 0, i; channel < len(in); channel, rest = channel+1, rest/side {
			in[channel] = float64(rest%side*step) / 255
		}
		r, g, b := convert(in)
		t.samples[i] = packChannel(r) | packChannel(g)<<channelBits | packChannel(b)<<(2*channelBits)
	}
	return t
}

func packChannel(value float64) packedColor {
	if value > 0 { // So not NaN either.
		return packedColor(min(1, value)*255*fraction + 0.5)
	}
	return 0
}

// store writes the average of samples whose weights added up to weight.
func (c packedColor) store(pixel []byte, weight uint32) {
	const mask = 1<<channelBits - 1
	whole := weight * fraction
	pixel[0] = byte((uint32(c)&mask + whole/2) / whole)
	pixel[1] = byte((uint32(c>>channelBits)&mask + whole/2) / whole)
	pixel[2] = byte((uint32(c>>(2*channelBits)) + whole/2) / whole)
}

// at interpolates between the four corners of the tetrahedron that holds a colour. Their weights add up to the step.
func (t *colorTable) at(cube int, pixel []byte) packedColor {
	type axis struct{ past, stride int }
	corner := cube * t.side * t.side * t.side
	locate := func(value byte, stride int) axis {
		below := t.below[value]
		corner += below * stride
		return axis{int(value) - below*t.step, stride}
	}
	far, middle, near := locate(pixel[0], 1), locate(pixel[1], t.side), locate(pixel[2], t.side*t.side)
	if far.past < middle.past {
		far, middle = middle, far
	}
	if middle.past < near.past {
		middle, near = near, middle
	}
	if far.past < middle.past {
		far, middle = middle, far
	}
	return t.samples[corner]*packedColor(t.step-far.past) +
		t.samples[corner+far.stride]*packedColor(far.past-middle.past) +
		t.samples[corner+far.stride+middle.stride]*packedColor(middle.past-near.past) +
		t.samples[corner+far.stride+middle.stride+near.stride]*packedColor(near.past)
}

// convertRGB works in place.
func (t *colorTable) convertRGB(img *image.NRGBA) {
	for y := range img.Rect.Dy() {
		for row := img.Pix[y*img.Stride:][:4*img.Rect.Dx()]; len(row) > 0; row = row[4:] {
			t.at(0, row).store(row, rgbStep)
		}
	}
}

// convertCMYK reuses the image's memory. A nil table takes the inks to be perfect.
func (t *colorTable) convertCMYK(img *image.CMYK) *image.NRGBA {
	for pixel := img.Pix; len(pixel) > 0; pixel = pixel[4:] {
		if t == nil {
			pixel[0], pixel[1], pixel[2] = color.CMYKToRGB(pixel[0], pixel[1], pixel[2], pixel[3])
		} else {
			cube := t.below[pixel[3]]
			past := packedColor(int(pixel[3]) - cube*cmykStep)
			(t.at(cube, pixel)*(cmykStep-past) + t.at(cube+1, pixel)*past).store(pixel, cmykStep*cmykStep)
		}
		pixel[3] = 0xff
	}
	return &image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: img.Rect}
}
