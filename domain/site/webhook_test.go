package site

import (
	"slices"
	"testing"
	"time"

	"bursar/domain/ledger"
	"bursar/domain/ref"
	"bursar/domain/seal"

	"github.com/stretchr/testify/require"

	"bursar/domain/phrase"
)

func TestADeliveryIsGivenUpAfterThreeDays(t *testing.T) {
	start := time.Date(2025, time.March, 3, 12, 0, 0, 0, time.UTC)
	d := Delivery{State: DeliveryWaiting, DueAt: start}
	for d.State == DeliveryWaiting {
		d.Tries++
		d = d.After(d.DueAt, false, phrase.Message{})
	}
	require.Equal(t, DeliveryFailed, d.State)
	require.Equal(t, 11, d.Tries)
	require.Equal(t, 75*time.Hour, d.DueAt.Sub(start).Truncate(time.Hour))
}

func TestAnAcceptedDeliveryIsDoneEvenAtItsLastTry(t *testing.T) {
	require.Equal(t, DeliveryDone, Delivery{State: DeliveryWaiting, Tries: 11}.After(time.Time{}, true, phrase.Message{}).State)
}

func TestEachEventIsOfOneTopicAndEveryPostingHasOne(t *testing.T) {
	all := EventTypes(Topics...)
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(all))), len(all))
	for _, kind := range ledger.Kinds {
		require.Contains(t, all, string(kind)+".success")
	}
	for _, topic := range Topics {
		require.NotEmpty(t, EventTypes(topic), topic)
		require.NotEmpty(t, topic.Label(), topic)
	}
	require.Contains(t, EventTypes(TopicPayouts), "return.success")
}

func TestAnEndpointCannotBeRedirectedUnseen(t *testing.T) {
	for _, changed := range []Endpoint{{ID: ref.ID{1}}, {Institution: 1}, {URL: "https://other.example"}, {Topics: Topics[:1]}, {Removed: true}} {
		require.NotEqual(t, Endpoint{}.Content(), changed.Content(), changed)
	}
	keys := seal.Generate()
	require.NotEqual(t, Endpoint{}.Secret(keys), Endpoint{ID: ref.ID{1}}.Secret(keys))
}

func TestAnInstitutionHasTenEndpointsEachOnce(t *testing.T) {
	const address = "https://shop.example"
	require.NoError(t, CheckNewEndpoint(make([]Endpoint, 9), address))
	require.ErrorContains(t, CheckNewEndpoint(make([]Endpoint, 10), address), "may have 10 webhooks")
	require.ErrorContains(t, CheckNewEndpoint([]Endpoint{{URL: address}}, address), "already go")
}
