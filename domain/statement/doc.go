// Package statement is the one model of what a bank reports, whatever file or service it came from.
// Package bankfile fills it from files.
//
// # Which lines are new
//
// [Merge] decides which lines of a file or a Farm pull are movements that we already have. Where it cannot
// tell, it holds the line for a person: a deposit that waits can be credited later, but one credited twice
// gets spent.
//
// The rows of one file are always distinct. Each is paired with at most one known line of its day and
// amount, on the strongest evidence first. A [Source] is tables, camt.053, MT940 or Farm, whose serial is
// its fingerprint.
//
//	a row and a known line have                               they are
//	one serial, whatever the spelling of the name             the same
//	two serials from one source                               different; held if their balance is the same
//	two running balances on one unbroken chain                different; held if their serial is the same
//	no serials to compare, and balances that do not join up   held
//	another name and another account                          different
//	in one source, another account or time                    different
//	in one source, another name and number in the memo        different
//	a serial each, and memos that differ only in a number     different
//	a serial each, a name on at most one, another account,
//	  and another number in the memo                          different
//	in two sources, another account or time                   held
//	another name and nothing else                             held; the same if the account is equal
//	any other change of the memo's number, the reference
//	  or the sub-account, or in one source of the memo        held
//	another party on just one, and the other speaks of a fee
//	  or comes from a source that shows parties               held; the same if balance, memo or time is equal
//	nothing that conflicts                                    the same, so equal lines are counted
//
// Fillers such as 0000 are no serial. A name may be cut short or masked, and two sources' clocks may differ
// by five minutes. A row that is left unpaired is also held if:
//
//   - its serial and day are known with another amount, unless the file has both;
//   - Farm and a file, or two exports, may be dating one movement up to [MaxLateDays] apart;
//   - over [MaxCompared] known lines share its day and amount, and no serial rules them out;
//   - it is a file's, and shows a line that the bank has withdrawn.
//
// Without a serial, time or balance, two exports may have split a day between equal lines. Such a row is
// held if neither has that day whole, and the second lacks some of the day's known lines, or only meets
// the first on a day whose lines are all alike.
//
// A later sighting adds to the line (see [Stored.With]). One that contradicts it under its serial adds
// nothing and is a [Conflict], as is a file that lacks a line of a day that it has whole, or from between
// two of its running balances.
//
// # Days
//
// A line's day and time are as its source wrote them. The site's zone stands in for the bank's clock until
// a source states that. Where a file and Farm date one line differently, it takes the file's day.
//
// Days are gapless where files that [Chain] joins cover them whole. A statement's [Extent] has its last
// day only if it says so and that day was over at the import, and its first unless it starts after
// midnight. A page of a longer statement reaches, on that side, only as far as its lines.
package statement
