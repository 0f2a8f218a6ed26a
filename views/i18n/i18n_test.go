package i18n_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/money"
	"bursar/views/i18n"
)

func TestSaysInTheReadersLanguage(t *testing.T) {
	t.Parallel()
	const text = "The amount must be from 0.01 to {0}."
	chinese := i18n.With(t.Context(), i18n.Chinese)
	assert.Equal(t, "The amount must be from 0.01 to 1,000.00.", i18n.T(t.Context(), text, 1000*money.Yuan))
	assert.Equal(t, "金额须在 0.01 至 1,000.00 之间。", i18n.T(chinese, text, 1000*money.Yuan))
	assert.Equal(t, "A retired phrase", i18n.T(chinese, "A retired phrase"))
}

func TestMatch(t *testing.T) {
	t.Parallel()
	assert.Equal(t, i18n.Chinese, i18n.Match("", "th,zh-CN;q=0.9,en;q=0.8"))
	assert.Equal(t, i18n.English, i18n.Match("en", "zh-CN"))
	assert.Equal(t, i18n.English, i18n.Match(";;", "th"))
}

func TestTimeIsInTheSitesZone(t *testing.T) {
	t.Parallel()
	ctx := i18n.WithZone(t.Context(), time.FixedZone("", 8*60*60))
	assert.Equal(t, "2026-03-01 00:30", i18n.Time(ctx, time.Date(2026, 2, 28, 16, 30, 0, 0, time.UTC)))
	assert.Empty(t, i18n.Time(ctx, time.Time{}))
}
