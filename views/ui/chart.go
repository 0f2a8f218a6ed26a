package ui

import (
	"fmt"
	"strings"
)

// A chart's drawing area, in the units of its viewBox.
const (
	chartLeft   = 78
	chartRight  = 412
	chartTop    = 10
	chartBottom = 128
	maxLabels   = 5
	maxBarWidth = 40
)

// plot places points in the drawing area. Its scale always includes zero.
type plot struct {
	points    []Fact
	low, high int64
}

func newPlot(points []Fact) plot {
	p := plot{points: points}
	for _, point := range points {
		p.low, p.high = min(p.low, point.number), max(p.high, point.number)
	}
	return p
}

func (p plot) x(index int) int {
	return chartLeft + (chartRight-chartLeft)*(2*index+1)/(2*len(p.points))
}

func (p plot) y(value int64) int {
	return chartBottom - int((value-p.low)*(chartBottom-chartTop)/max(p.high-p.low, 1))
}

func (p plot) barWidth() int {
	return min(max((chartRight-chartLeft)*2/(3*len(p.points)), 1), maxBarWidth)
}

// levels returns the values that get a line across the chart.
func (p plot) levels() []Fact {
	const labelHeight = 12
	levels := []Fact{{kind: p.points[0].kind}}
	for _, value := range []int64{p.low, p.high} {
		if distance := p.y(value) - p.y(0); max(distance, -distance) >= labelHeight {
			levels = append(levels, Fact{kind: p.points[0].kind, number: value})
		}
	}
	return levels
}

// labelled thins out the labels under a crowded chart.
func (p plot) labelled(index int) bool {
	every := (len(p.points) + maxLabels - 1) / maxLabels
	return index%every == every/2
}

func (p plot) line() string {
	pairs := make([]string, len(p.points))
	for i, point := range p.points {
		pairs[i] = fmt.Sprintf("%d,%d", p.x(i), p.y(point.number))
	}
	return strings.Join(pairs, " ")
}
