package web

import (
	"bursar/web/server"
	"context"
	"time"

	"bursar/jobs/exchangesim"
)

type simulateExchangeCommand struct {
	Listen      string        `default:"127.0.0.1:8092" help:"The loopback address to serve on."`
	Delay       time.Duration `default:"200ms" help:"How long each message takes to arrive."`
	AnswerAfter time.Duration `default:"5s" help:"How long the other side takes to sign."`
	Repeat      uint8         `placeholder:"N" help:"Say everything this many more times."`
	Shuffle     bool          `help:"Deliver messages in random order."`
	Seed        uint64        `default:"1" help:"The seed of that order."`
}

func (simulateExchangeCommand) Help() string {
	return `Confirms each trade and signs as the other side, unless the business's memo holds [refuse], [reject], [silent],
[lose] or [drop]. Takes the key in EXCHANGE_API_KEY, or any key if that is unset. It keeps nothing once it stops.
docs/formats.md says how to send it a request of your own.`
}

func (c simulateExchangeCommand) Run(ctx context.Context, a *app) error {
	if !server.IsLoopback(c.Listen) {
		return badInput("the simulator's controls have no login, so it serves only on loopback; write --listen like 127.0.0.1:8092")
	}
	if c.Delay < 0 || c.AnswerAfter < 0 {
		return badInput("--delay and --answer-after may not be negative")
	}
	return a.serveSimulator(ctx, "exchange", c.Listen, exchangesim.New(exchangesim.Options{
		Key: a.Getenv("EXCHANGE_API_KEY"), Delay: c.Delay, AnswerAfter: c.AnswerAfter, Repeat: int(c.Repeat), Shuffle: c.Shuffle, Seed: c.Seed,
	}).Handler())
}
