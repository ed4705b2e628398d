package drawing

import (
	"image"
	"math"
)

const (
	sky, water, ripple    paint = 0xcfe6f2, 0x6fb0c9, 0xa9d5e3
	grass, leaf, darkLeaf paint = 0x9cc47a, 0x5f9e5b, 0x3f7d4e
	bark, stone, cream    paint = 0x6b4a36, 0xb9b4aa, 0xfaf3e3
	orange, crust, red    paint = 0xf08a24, 0xc98643, 0xd2423a
	blue, ink             paint = 0x1f7fb5, 0x2e2a28
)

// newScene is 100 wide and 66 high.
func newScene(background paint) canvas {
	c := newCanvas(900, 594)
	c.fill(background)
	return c
}

// Persimmons is a tree in fruit.
func Persimmons() image.Image {
	c := newScene(sky)
	c.rectangle(stone, 0, 46, 100, 12)
	c.rectangle(ink, 0, 44.5, 100, 2)
	c.rectangle(grass, 0, 57, 100, 9)
	c.line(bark, 5, 50, 60, 49, 42, 52, 30)
	c.ellipse(darkLeaf, 50, 24, 32, 16)
	c.ellipse(leaf, 40, 19, 20, 13)
	c.ellipse(leaf, 64, 24, 17, 11)
	for i := range 26 {
		// The golden angle spreads them evenly, and in no visible order.
		sin, cos := math.Sincos(2.4 * float64(i))
		reach := math.Sqrt((float64(i) + 0.5) / 26)
		x, y := 50+29*reach*cos, 23+14*reach*sin
		c.ellipse(orange, x, y, 2, 1.7)
		c.ellipse(darkLeaf, x, y-1.5, 1, 0.4)
	}
	return c.RGBA
}

// Kingfisher is the bird on a branch.
func Kingfisher() image.Image {
	c := newScene(sky)
	c.ellipse(grass, 85, 48, 45, 9)
	c.stream(48)
	c.line(bark, 2, 0, 47, 35, 43, 68, 44)
	c.polygon(blue, 42, 34, 33, 48, 39, 47, 48, 40)
	c.ellipse(orange, 50, 32, 8, 10.5)
	c.ellipse(blue, 45.5, 31.5, 5.5, 10)
	c.polygon(ink, 57, 17.5, 73, 21, 57, 22)
	c.circle(blue, 52, 19, 6.5)
	c.ellipse(cream, 48.5, 22.5, 2.5, 1.3)
	c.circle(ink, 54.5, 18, 0.9)
	return c.RGBA
}

// SteppingStones is a way across a stream.
func SteppingStones() image.Image {
	c := newScene(sky)
	c.circle(cream, 78, 10, 6)
	c.ellipse(leaf, 22, 30, 42, 16)
	c.ellipse(grass, 78, 31, 46, 11)
	c.stream(30)
	for i := range 5 {
		near := float64(i)
		x, y := 62-5*near+3*float64(i%2), 33+4*near+0.7*near*near
		c.ellipse(blue, x, y+1, 4.5+1.5*near, 1.3+0.55*near)
		c.ellipse(stone, x, y, 4+1.5*near, 1.3+0.55*near)
	}
	return c.RGBA
}

func (c canvas) stream(top float64) {
	c.rectangle(water, 0, top, 100, 66-top)
	for i := range 14 {
		x, y := float64(i*37%90), top+3+float64(i)*(61-top)/14
		c.line(ripple, 0.5, x, y, x+8, y)
	}
}

// Loaf is bread on a board.
func Loaf() image.Image {
	c := newScene(cream)
	c.ellipse(bark, 50, 40, 30, 24)
	c.ellipse(crust, 50, 40, 28, 21)
	for x := 35.0; x < 60; x += 10 {
		c.line(cream, 2, x, 34, x+4, 28, x+9, 25)
	}
	c.rectangle(stone, 0, 48, 100, 18)
	c.line(orange, 4, 14, 48, 86, 48)
	return c.RGBA
}

// Bicycle is a red one, by a wall.
func Bicycle() image.Image {
	c := newScene(cream)
	c.rectangle(stone, 0, 56, 100, 10)
	for _, x := range []float64{30, 70} {
		c.circle(ink, x, 44, 13)
		c.circle(cream, x, 44, 11)
		for spoke := range 6 {
			sin, cos := math.Sincos(math.Pi * float64(spoke) / 6)
			c.line(stone, 0.3, x-11*cos, 44-11*sin, x+11*cos, 44+11*sin)
		}
	}
	c.line(ink, 1.2, 42, 26, 40.5, 20)
	c.line(ink, 1.4, 64, 25, 62, 15, 56, 14)
	c.line(red, 1.8, 42, 26, 30, 44, 48, 44, 42, 26, 64, 25, 48, 44)
	c.line(red, 1.8, 64, 25, 70, 44)
	c.ellipse(bark, 40.5, 19.5, 5, 1.5)
	c.circle(ink, 48, 44, 2.5)
	return c.RGBA
}

// Buns is five on a tray that has room for six.
func Buns() image.Image {
	c := newScene(stone)
	c.rectangle(cream, 12, 7, 76, 52)
	for i := range 5 {
		x, y := 26+24*float64(i%3), 21+24*float64(i/3)
		c.circle(crust, x, y, 10.5)
		var swirl []float64
		for turn := 0.0; turn < 17; turn += 0.3 {
			swirl = append(swirl, x+turn/2*math.Cos(turn+x), y+turn/2*math.Sin(turn+x))
		}
		c.line(bark, 0.9, swirl...)
	}
	c.circle(crust, 72, 46, 0.7)
	c.circle(crust, 76, 43, 0.5)
	return c.RGBA
}
