package sitepages

import (
	"bursar/domain/review"
	"bursar/views/ui"
)

func reasonField(into *string) *ui.Field {
	return ui.TextField("reason", "Reason", into).MaxLength(review.MaxReasonLength)
}
