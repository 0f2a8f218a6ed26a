package prisonerdb_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/prisoner"
	"bursar/domain/review"
)

// wingRig has prisoners 1 and 2 in wing A, and 3 in wing B.
type wingRig struct {
	batchRig
	a, b access.Actor
}

func newWingRig(t *testing.T) wingRig {
	t.Helper()
	r := wingRig{batchRig: newBatchRig(t)}
	officer := func(wing string) access.Actor {
		return access.Member{Institution: r.Clerk.Institution, Login: wing, Role: access.WingOfficer, Wings: []string{wing}}.Actor()
	}
	r.a, r.b = officer("A"), officer("B")
	for number, wing := range map[string]string{"1": "A", "2": "A", "3": "B"} {
		r.move(number, wing)
	}
	return r
}

func (r wingRig) move(number, wing string) {
	id := r.Account(number).ID
	r.Do(r.Clerk, func(tx *db.Tx) error { return prisonerdb.MoveToWing(r.t.Context(), tx, id, wing) })
}

// send uploads a list of so many rows of 1.00 as wing A's officer.
func (r wingRig) send(kind prisoner.BatchKind, rows string, count int) (prisoner.Batch, error) {
	return db.Write(r.t.Context(), r.DB, r.a, func(tx *db.Tx) (prisoner.Batch, error) {
		file := prisonerdb.BatchFile{BatchTerms: prisoner.BatchTerms{Kind: kind, Title: "示例"}, Data: []byte("编号,金额\n" + rows)}
		for range count {
			file.Control.Add(amount("1"))
		}
		return prisonerdb.UploadBatch(r.t.Context(), tx, rand.Text(), file)
	})
}

func (r wingRig) linesFor(actor access.Actor, b prisoner.Batch) (lines []prisoner.BatchLine) {
	r.Do(actor, func(tx *db.Tx) (err error) {
		lines, err = prisonerdb.BatchLines(r.t.Context(), tx, b.ID, prisonerdb.LineFilter{}, 0, 10)
		return err
	})
	return lines
}

func (r wingRig) recheckAs(actor access.Actor, b prisoner.Batch) (prisoner.Batch, error) {
	return db.Write(r.t.Context(), r.DB, actor, func(tx *db.Tx) (prisoner.Batch, error) { return prisonerdb.RecheckBatch(r.t.Context(), tx, b.ID) })
}

func TestAWingsRowOfAnotherWingIsAsBadAsAWrongNumberWhoeverChecksIt(t *testing.T) {
	r := newWingRig(t)
	b, err := r.send(prisoner.Charges, "1,1\n3,1\n4,1\n", 3)
	require.NoError(t, err)
	for _, checker := range []access.Actor{r.a, r.Clerk} {
		b, err = r.recheckAs(checker, b)
		require.NoError(t, err)
		lines := r.linesFor(r.a, b)
		assert.True(t, lines[0].Good())
		for _, line := range lines[1:] {
			assert.Equal(t, "There is no account "+line.Number+" in A.", line.Problem.String())
			assert.Zero(t, line.Account)
			assert.Empty(t, line.Name)
		}
	}
}

func TestAWingSeesOnlyItsOwnBatchesButRepeatsNoneOfTheOffices(t *testing.T) {
	r := newWingRig(t)
	offices := r.upload(prisoner.BatchTerms{Kind: prisoner.Charges}, "1,,1,\n3,,1,\n", 2, "2")
	require.NoError(t, r.approve(r.submit(offices)))
	own, err := r.send(prisoner.Charges, "1,1\n2,1\n", 2)
	require.NoError(t, err)
	assert.Equal(t, 1, own.LeftOut.Count)

	for actor, count := range map[*access.Actor]int{&r.a: 1, &r.b: 0, &r.Clerk: 2} {
		r.Do(*actor, func(tx *db.Tx) error {
			listed, err := prisonerdb.Batches(t.Context(), tx, prisonerdb.BatchFilter{}, db.Page{Limit: 10})
			assert.Len(t, listed, count, actor.Ref)
			return err
		})
	}
	_, err = r.recheckAs(r.b, own)
	require.ErrorIs(t, err, db.ErrNotFound)
	_, err = r.recheckAs(r.a, offices)
	require.ErrorIs(t, err, db.ErrNotFound)
	_, err = r.send(prisoner.Allowances, "1,1\n", 1)
	assert.Equal(t, "forbidden", fault.Code(err))
}

func TestAWingsListIsStillDueFromAPrisonerWhoHasMovedOutOfItsSight(t *testing.T) {
	r := newWingRig(t)
	b, err := r.send(prisoner.Charges, "1,1\n2,1\n", 2)
	require.NoError(t, err)
	asked, err := db.Write(t.Context(), r.DB, r.a, func(tx *db.Tx) (review.Review, error) {
		return prisonerdb.SubmitBatch(t.Context(), tx, rand.Text(), prisonerdb.SeenBatch{ID: b.ID, Version: b.Version})
	})
	require.NoError(t, err)
	r.move("2", "B")
	assert.Len(t, r.linesFor(r.a, b), 1)
	assert.Len(t, r.linesFor(r.Clerk, b), 2)
	require.NoError(t, r.approve(asked, nil))
	assert.Equal(t, prisoner.BatchPosted, r.work(b.ID).State)
	assert.Equal(t, amount("99"), r.Account("2").Book)
}

func TestAWingIsNotToldWhatThePayrollHolds(t *testing.T) {
	r := newWingRig(t)
	b, err := r.send(prisoner.Wages, "1,1\n", 1)
	require.NoError(t, err)
	_, err = db.Write(t.Context(), r.DB, r.a, func(tx *db.Tx) (review.Review, error) {
		return prisonerdb.SubmitBatch(t.Context(), tx, rand.Text(), prisonerdb.SeenBatch{ID: b.ID, Version: b.Version})
	})
	require.ErrorContains(t, err, "The finance office has yet to fund this batch.")
	_, err = r.submit(b)
	assert.ErrorContains(t, err, "1.00 is missing")
}

func TestAWingsCorrectedPartOfTheOfficesListIsNotChargedAgain(t *testing.T) {
	r := newWingRig(t)
	offices := r.upload(prisoner.BatchTerms{Kind: prisoner.Charges}, "1,,1,\n2,,2,\n3,,3,\n", 3, "6")
	require.NoError(t, r.approve(r.submit(offices)))
	own, err := r.send(prisoner.Charges, "1,1\n2,1\n", 2)
	require.NoError(t, err)
	assert.Equal(t, 2, own.LeftOut.Count, "the changed row too")
}

func TestRowsThatTheWingAndTheOfficeBothUploadAreDueOnce(t *testing.T) {
	r := newWingRig(t)
	own, err := r.send(prisoner.Charges, "1,1\n2,1\n", 2)
	require.NoError(t, err)
	offices := r.upload(prisoner.BatchTerms{Kind: prisoner.Charges}, "1,,1,\n2,,1,\n3,,1,\n", 3, "3")
	require.NoError(t, r.approve(r.submit(own)))
	r.move("2", "B")
	_, err = r.submit(offices)
	assert.Equal(t, "already_paid", fault.Code(err))
	offices, err = r.recheckAs(r.Clerk, offices)
	require.NoError(t, err)
	assert.Equal(t, 1, offices.Good.Count)
}

func TestAWingIsWarnedOfARepeatWithoutTheTitleOfABatchThatItCannotSee(t *testing.T) {
	const title = "示例机密"
	for name, c := range map[string]struct {
		wings []string
		named bool
	}{"the office's": {}, "another wing's": {wings: []string{"B"}}, "two wings'": {wings: []string{"A", "B"}}, "its own": {[]string{"A"}, true}} {
		t.Run(name, func(t *testing.T) {
			r := newWingRig(t)
			arrives := slices.Equal(c.wings, r.b.Wings)
			if arrives {
				r.move("1", "B")
			}
			first, err := db.Write(t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (prisoner.Batch, error) {
				return prisonerdb.UploadBatch(t.Context(), tx, rand.Text(), prisonerdb.BatchFile{
					BatchTerms: prisoner.BatchTerms{Kind: prisoner.Charges, Title: title}, Wings: c.wings,
					Data: []byte("编号,金额\n1,1\n"), Control: prisoner.LineSum{Count: 1, Total: amount("1")},
				})
			})
			require.NoError(t, err)
			if arrives {
				r.move("1", "A")
			}
			own, err := r.send(prisoner.Charges, "1,1\n", 1)
			require.NoError(t, err)
			r.post(first)
			warns := func(said string) {
				t.Helper()
				assert.Equal(t, c.named, strings.Contains(said, title), said)
				assert.Equal(t, !c.named, strings.Contains(said, fmt.Sprintf("atch %d, which is not this wing’s", first.No)), said)
			}

			// The clerk sees both batches, but the wing reads what the clerk's work leaves behind.
			_, err = r.submit(own)
			require.Equal(t, "already_paid", fault.Code(err))
			warns(err.Error())
			for _, checker := range []access.Actor{r.a, r.Clerk} {
				own, err = r.recheckAs(checker, own)
				require.NoError(t, err)
				assert.Zero(t, own.Good)
				warns(r.linesFor(r.a, own)[0].Problem.String())
			}
			own, err = r.confirm(own)
			require.NoError(t, err)
			asked, err := r.submit(own)
			require.NoError(t, err)
			assert.Contains(t, fmt.Sprint(asked.Warnings), "This list was seen before")
			warns(fmt.Sprint(asked.Content))
		})
	}
}
