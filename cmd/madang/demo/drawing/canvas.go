// Package drawing draws the demo's pictures from a few shapes, so that the binary holds no image files.
package drawing

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/vector"
)

// canvas is an image to draw on. Lengths are in hundredths of its width.
type canvas struct {
	*image.RGBA
	unit float64
}

// paint is a colour, written as 0xRRGGBB.
type paint uint32

func (p paint) RGBA() (r, g, b, a uint32) {
	return color.RGBA{byte(p >> 16), byte(p >> 8), byte(p), 0xff}.RGBA()
}

func newCanvas(width, height int) canvas {
	return canvas{image.NewRGBA(image.Rect(0, 0, width, height)), float64(width) / 100}
}

// polygon takes the x and the y of each corner in turn.
func (c canvas) polygon(p paint, corners ...float64) {
	var box image.Rectangle
	for i := 0; i < len(corners); i += 2 {
		x, y := int(corners[i]*c.unit), int(corners[i+1]*c.unit)
		box = box.Union(image.Rect(x-1, y-1, x+2, y+2))
	}
	box = box.Intersect(c.Rect)
	shape := vector.NewRasterizer(box.Dx(), box.Dy())
	draw := shape.MoveTo
	for i := 0; i < len(corners); i += 2 {
		draw(float32(corners[i]*c.unit)-float32(box.Min.X), float32(corners[i+1]*c.unit)-float32(box.Min.Y))
		draw = shape.LineTo
	}
	shape.ClosePath()
	shape.Draw(c.RGBA, box, image.NewUniform(p), image.Point{})
}

func (c canvas) rectangle(p paint, x, y, width, height float64) {
	c.polygon(p, x, y, x+width, y, x+width, y+height, x, y+height)
}

func (c canvas) fill(p paint) { c.rectangle(p, 0, 0, 100, float64(c.Rect.Dy())/c.unit) }

func (c canvas) ellipse(p paint, x, y, across, down float64) {
	const sides = 72
	var corners []float64
	for i := range sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		corners = append(corners, x+across*cos, y+down*sin)
	}
	c.polygon(p, corners...)
}

func (c canvas) circle(p paint, x, y, radius float64) { c.ellipse(p, x, y, radius, radius) }

// line goes through points, with round ends and joints.
func (c canvas) line(p paint, width float64, points ...float64) {
	c.circle(p, points[0], points[1], width/2)
	for ; len(points) >= 4; points = points[2:] {
		x0, y0, x1, y1 := points[0], points[1], points[2], points[3]
		scale := width / 2 / math.Hypot(x1-x0, y1-y0)
		dx, dy := (y0-y1)*scale, (x1-x0)*scale
		c.polygon(p, x0+dx, y0+dy, x1+dx, y1+dy, x1-dx, y1-dy, x0-dx, y0-dy)
		c.circle(p, x1, y1, width/2)
	}
}
