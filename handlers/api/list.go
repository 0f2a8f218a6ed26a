package api

import (
	"strconv"

	"bursar/db"
	"bursar/domain/fault"
)

const pageSize = 100

// list is one page. Next is the path of the following one.
type list[Item any] struct {
	Items []Item  `json:"items"`
	Next  *string `json:"next"`
}

// pageOf returns the page that the request asks for. fetch returns up to limit rows
// in the order of their positions, which start above zero.
func pageOf[Row, Item any](
	r *request, fetch func(after int64, limit int) ([]Row, error), position func(Row) int64, show func(Row) Item,
) (page list[Item], err error) {
	address := *r.echo.Request().URL
	query := address.Query()
	var after int64
	if query.Has("after") {
		if after, err = strconv.ParseInt(query.Get("after"), 10, 64); err != nil || after < 0 {
			return page, fault.Invalid("invalid_cursor", "This is no page of the list. Follow “next” as it was given.").On("after")
		}
	}
	rows, err := fetch(after, pageSize+1)
	if len(rows) > pageSize {
		rows = rows[:pageSize]
		query.Set("after", strconv.FormatInt(position(rows[pageSize-1]), 10))
		address.RawQuery = query.Encode()
		page.Next = new(address.RequestURI())
	}
	page.Items = db.Map(rows, show)
	return page, err
}
