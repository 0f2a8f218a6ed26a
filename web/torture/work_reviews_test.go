package torture_test

// request awaits a supervisor. Approved says what follows from a yes, if the model must know.
type request struct {
	id       string
	approved func()
}

func (c *caller) await(id string, approved func()) {
	c.reviews = append(c.reviews, request{id, approved})
}

// awaitAbout finds the review, if there is one, that an answer did not name.
func (c *caller) awaitAbout(subject string, approved func()) {
	if id := c.pendingAbout(subject); id != "" {
		c.await(id, approved)
	}
}

func (c *caller) pendingAbout(subject string) string {
	return value[string](c.world, `select `+hex("id")+` from reviews where subject = $1 and state = 'pending' order by no desc`, subject)
}

// review leaves a few requests waiting, so that things change under them.
func (c *caller) review() bool {
	for len(c.reviews) > 4 {
		c.decide()
	}
	return c.decide()
}

// decide takes the oldest request.
func (c *caller) decide() bool {
	asked, some := shift(&c.reviews)
	return some && c.rule(asked)
}

// rule rejects one request in six, and any that can no longer be approved.
func (c *caller) rule(asked request) (approved bool) {
	if c.IntN(6) > 0 && c.approve(asked.id) {
		if asked.approved != nil {
			asked.approved()
		}
		return true
	}
	_, rejected := c.submit(c.supervisor, "/reviews/reject?id="+asked.id, form{"reason": "示例理由"})
	if rejected {
		c.model.promise(isRejected, asked.id)
	}
	return false
}

// approve now and then presses the button again in another tab, which must be refused.
func (c *caller) approve(id string) bool {
	press := func() bool {
		_, accepted := c.submit(c.supervisor, "/reviews/"+id+"/approve", nil)
		return accepted
	}
	if !press() && !c.approveAsAnother(id) {
		return false
	}
	c.model.promise(isApproved, id)
	if c.IntN(10) == 0 && press() {
		c.verdict.add(once, "review %s was approved twice", id)
	}
	return true
}
