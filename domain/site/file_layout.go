package site

import (
	"go.yaml.in/yaml/v3"

	"bursar/domain/format/export"
	"bursar/domain/payout"
)

// readLayout reads the fields that only a file channel has.
func readLayout(r *record) *payout.Layout {
	usual := payout.DefaultLayout()
	layout := payout.Layout{
		Format:         export.Format(r.choice("format", string(export.XLSX), string(export.CSV))),
		GB18030:        r.choice("encoding", "utf-8", "gb18030") == "gb18030",
		MaxLines:       r.count("max_lines", usual.MaxLines, 1, payout.MaxFileLines),
		StatusHeading:  r.text("status_heading"),
		PaidStatuses:   r.texts("paid_statuses"),
		FailedStatuses: r.texts("failed_statuses"),
	}
	for _, node := range r.list("columns") {
		layout.Columns = append(layout.Columns, readColumn(node, r))
	}
	if layout.Columns == nil {
		layout.Columns = usual.Columns
	}
	r.refuseFault(layout.Check())
	r.refuseFault(payout.CheckStatuses(layout))
	return &layout
}

func readColumn(node *yaml.Node, channel *record) payout.Column {
	r := newRecord(node, channel.Section+".columns", channel.problems)
	defer r.finish()
	fields := make([]string, len(payout.Fields))
	for i, field := range payout.Fields {
		fields[i] = string(field)
	}
	return payout.Column{Field: payout.Field(r.choice("field", fields...)), Heading: r.text("heading"), Text: r.text("text")}
}

func (r *record) texts(field string) (texts []string) {
	for _, node := range r.list(field) {
		texts = append(texts, r.scalar(field, resolve(node)))
	}
	return texts
}
