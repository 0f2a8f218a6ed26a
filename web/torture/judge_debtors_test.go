package torture_test

func (w *world) judgeDebtors() {
	for _, d := range w.model.debtors {
		has := rows[standing](w, `
			select a.personal + a.labour, h.personal + h.labour, h.wanted,
				(select coalesce(sum(wanted), 0)::bigint from holds where account_id = a.id and reason = 'debt')
			from accounts a join holds h on h.account_id = a.id where h.id = $1`, d.order)
		if len(has) != 1 || has[0] != d.standing {
			w.verdict.add(shares, "%s has %+v, and the model %+v", d.number, has, d.standing)
		}
	}
}
