"Money was taken back after this payout was entered, and the account now owes {0} to the pool.": "本笔付款录入后有款项被冲回，该账户现欠集中账户 {0}。"
"Stopped for a debt": "因欠款被拦截"
"Cancel it, and its money pays the debt. Otherwise it goes on once the debt is paid or written off.": "撤销本笔付款，其款项即用于偿还欠款；否则须待欠款还清或核销后才会发送。"
"Court order {0} has the same document number, and has collected {1} of {2}.": "判项 {0} 的文书号与此相同，{2} 中已扣取 {1}。"
