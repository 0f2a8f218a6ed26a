"Trade {0} is not in the books. Enter its business again.": "账上没有交易 {0}。请重新录入该笔业务。"
"The exchange has this trade, so it was approved and sent in the time that the database lacks.": "票交所已有这笔交易，说明它在数据库缺失的时段内已获批准并发出。"
"This may have been approved and sent in the time that the database lacks. Wait for the exchange’s word, or approve it and record what the portal shows.": "这笔业务可能已在数据库缺失的时段内获批并发出。请等待票交所答复，或先批准，再登记网银显示的结果。"
"The database may lack the latest work. If the portal already shows this business, only record its answer.": "数据库可能缺少最近的业务。如果网银上已有这笔业务，只需登记其结果，不要再次办理。"
