package reconciledb_test

import (
	"bytes"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/calendar"
	"bursar/domain/format/bankfile"
	"bursar/domain/money"
	"bursar/domain/reconcile"
)

const benchPrisoners = 5000

// longStatement is a month of deposits in five round amounts, one in fifty with no number.
func longStatement(title string, lines int) []byte {
	file := bytes.NewBufferString(title + "\n交易日期,流水号,对方户名,对方账号,交易金额,余额,摘要\n")
	var balance money.Amount
	for i := range lines {
		amount, memo := money.Amount(1+i%5)*100*money.Yuan, strconv.Itoa(4401000000+i*7%benchPrisoners)+" 生活费"
		if balance += amount; i%50 == 0 {
			memo = "生活费"
		}
		fmt.Fprintf(file, "%s,S%09d,示例汇款人%d,62%014d,%s,%s,%s\n", dbtest.OpeningDate+1+calendar.Day(i*30/lines), i+1, i%9973, i%9973, amount, balance, memo)
	}
	return file.Bytes()
}

// BenchmarkImport reads, matches and posts a statement, and then one whose lines are all known.
func BenchmarkImport(b *testing.B) {
	for _, lines := range []int{25_000, 100_000} {
		b.Run(strconv.Itoa(lines), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				prisoners := make([]ledgerdb.NewAccount, benchPrisoners)
				for i := range prisoners {
					prisoners[i] = dbtest.Prisoner(strconv.Itoa(4401000000+i), "0", "0")
				}
				books := dbtest.NewBooks(b, prisoners...)
				load := func(data []byte) reconcile.ImportReport {
					report, err := db.Write(b.Context(), books.DB, books.Clerk, func(tx *db.Tx) (reconcile.ImportReport, error) {
						return reconciledb.ImportFile(b.Context(), tx, books.Bank.ID, "long.csv", data, bankfile.Options{})
					})
					require.NoError(b, err)
					return report
				}
				data, peak := longStatement("first", lines), watchMemory()
				b.StartTimer()
				require.Equal(b, lines, load(data).New)
				b.StopTimer()
				b.ReportMetric(peak(), "peak-MB")

				data, peak = longStatement("second", lines), watchMemory()
				began := time.Now()
				require.Equal(b, lines, load(data).Known)
				b.ReportMetric(time.Since(began).Seconds(), "known-s")
				b.ReportMetric(peak(), "known-peak-MB")
				b.StartTimer()
			}
		})
	}
}

// watchMemory samples what the process holds from the system, until the peak is asked for.
func watchMemory() (peakMB func() float64) {
	runtime.GC()
	debug.FreeOSMemory()
	var (
		peak     uint64
		watching sync.WaitGroup
		stop     = make(chan struct{})
		samples  = []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	)
	watching.Go(func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(5 * time.Millisecond):
				metrics.Read(samples)
				peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			}
		}
	})
	return func() float64 {
		close(stop)
		watching.Wait()
		return float64(peak) / 1e6
	}
}
