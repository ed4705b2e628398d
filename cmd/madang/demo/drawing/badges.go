package drawing

import (
	"image"
	"math"
)

// Avatar is a flower. Each number gives another one.
func Avatar(number int) image.Image {
	grounds, petals := []paint{darkLeaf, blue, bark, red, water}, []paint{cream, sky, 0xf6d35c}
	c := newCanvas(160, 160)
	c.fill(grounds[number%len(grounds)])
	count := 5 + number%4
	for i := range count {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(count))
		c.circle(petals[number%len(petals)], 50+22*sin, 50-22*cos, 62/float64(count))
	}
	c.circle(orange, 50, 50, 11)
	return c.RGBA
}

// Logo is a persimmon, with nothing behind it.
func Logo() image.Image {
	c := newCanvas(192, 192)
	c.ellipse(orange, 50, 57, 45, 38)
	c.polygon(darkLeaf, 50, 17, 76, 17, 64, 26, 70, 40, 50, 32, 30, 40, 36, 26, 24, 17)
	c.line(bark, 6, 50, 21, 53, 8)
	return c.RGBA
}
