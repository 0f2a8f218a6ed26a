package e2e_test

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/settings"
	"bursar/web/webtest"
)

const refunds = "/api/v1/refunds"

func refundJSON(purchase, amount string) string {
	return fmt.Sprintf(`{"purchase":%q,"amount":%q}`, purchase, amount)
}

func TestRefundsNeverComeToMoreThanWasPaid(t *testing.T) {
	till := apiStart(t)
	sale := till.expect(till.post(purchases, "sale", purchaseJSON("100.00")), 201, "").ID
	first := till.expect(till.post(refunds, "back", refundJSON(sale, "10.00")), 201, "")
	require.Equal(t, first.Body, till.expect(till.post(refunds, "back", refundJSON(sale, "10.00")), 200, "").Body)
	till.expect(till.post(refunds, "back", refundJSON(sale, "11.00")), 409, "idempotency_conflict")
	till.expect(till.post(refunds, "zero", refundJSON(sale, "0.00")), 422, "invalid_amount")
	till.expect(till.post(refunds, "twice", refundJSON(first.ID, "1.00")), 422, "not_refundable")
	other := addClient(t, till.site, "other", "--may", "purchases")
	require.Equal(t, "not_found", other.post(refunds, "theirs", refundJSON(sale, "1.00")).Code)

	statuses := make([]int, 6)
	var sending sync.WaitGroup
	for i := range statuses {
		sending.Go(func() { statuses[i] = till.post(refunds, strconv.Itoa(i), refundJSON(sale, "40.00")).Status })
	}
	sending.Wait()
	require.ElementsMatch(t, []int{201, 201, 422, 422, 422, 422}, statuses)
	require.Equal(t, "990.00", till.account().Book)
}

func TestAnExemptCategoryIsOutsideTheLimit(t *testing.T) {
	till := apiStart(t)
	till.site.Write(access.Admin, func(tx *db.Tx) error {
		next := tx.Settings
		next.MonthlyLimit, next.ExemptCategories = new(50*money.Yuan), []settings.Category{settings.Medical}
		return admindb.SaveSettings(t.Context(), tx, next)
	})
	buyOf := func(category, amount string) string {
		return fmt.Sprintf(`{"account":%q,"amount":%q,"category":%q}`, webtest.Zhang, amount, category)
	}
	require.Equal(t, "category", till.expect(till.post(purchases, "a", buyOf("toys", "1.00")), 422, "invalid_category").Field)
	medicine := till.expect(till.post(purchases, "b", buyOf("medical", "200.00")), 201, "").ID
	food := till.expect(till.post(purchases, "c", buyOf("food", "50.00")), 201, "").ID
	till.expect(till.post(purchases, "c", buyOf("medical", "50.00")), 409, "idempotency_conflict")

	till.expect(till.post(refunds, "d", refundJSON(medicine, "20.00")), 201, "")
	till.expect(till.post(purchases, "e", purchaseJSON("0.01")), 422, "over_limit")
	till.expect(till.post(refunds, "f", refundJSON(food, "20.00")), 201, "")
	till.expect(till.post(purchases, "g", purchaseJSON("20.01")), 422, "over_limit")
	till.expect(till.post(purchases, "h", purchaseJSON("20.00")), 201, "")
}
