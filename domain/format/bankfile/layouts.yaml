# What banks call things. Case, spaces, punctuation, a unit in brackets and a
# translation beside the name do not matter. Within a list, the earlier name wins.

columns:
  day: [记账日期, 记账日, 入账日期, 入账日, 账务日期, 会计日期, 记帐日期, 記帳日, 記帳日期, 入帳日, 入帳日期, 帳務日期,
    Booking date, Book date, Booked on, Booked, Posting date, Post date, Posted date, Date posted, Posted, Entry date, Accounting date, Completed date,
    交易日期, 交易日, 发生日期, 业务日期, 到账日期, 日期, Transaction date, Trans date, Txn date, Tran date, Date, Date time, Date and time, Transaction date time, Transaction date and time,
    วันที่, วันที่ทำรายการ, วันที่รายการ, วันเดือนปี, ว/ด/ป, วันที่/เวลา, วัน/เวลา, วันเวลาทำรายการ, วันที่และเวลา,
    起息日, 起息日期, Value date, Value dt, Effective date, วันที่มีผล]
  # A time of day, or the date with it where there is no column of days.
  time: [记账时间, 入账时间, 交易时间, 交易日期时间, 发生时间, 时间, 交易時間, 時間, Transaction time, Posting time, Time, Timestamp, Time/Eff.Date, เวลา, เวลาทำรายการ, เวลา/วันที่มีผล]
  amount: [记账金额, 入账金额, 入账币种/金额, 交易金额, 发生额, 发生金额, 交易发生额, 交易额, 收支金额, 收入/支出金额, 收/支金额, 金额, 交易金額, 金額,
    Billing amount, Amount, Transaction amount, Trade amount, Txn amount, Amt, Value, จำนวนเงิน, จำนวน, ยอดเงิน, ยอดทำรายการ]
  in: [贷方发生额, 贷方金额, 贷方发生金额, 贷方, 收入金额, 转入金额, 存入金额, 收款金额, 汇入金额, 来账金额, 进账金额, 收入, 存入, 转入, 进账, 貸方金額, 收入金額, 存入金額, 存款金額, 存款金额,
    Credit amount, Credit amt, Credit, Credits, Deposit amount, Deposit amt, Deposit, Deposits, Money in, Paid in, Amount in, Funds in, Inflow, Receipts, Income, Cr, In, Deposits/Credits,
    ฝาก/โอนเข้า, ฝาก, ฝากเงิน, เงินฝาก, เงินเข้า, รายการฝาก, ยอดฝาก, จำนวนเงินฝาก, จำนวนเงินเข้าบัญชี, จำนวนเงินนำเข้าบัญชี, รายรับ, เครดิต]
  out: [借方发生额, 借方金额, 借方发生金额, 借方, 支出金额, 转出金额, 支取金额, 付款金额, 汇出金额, 往账金额, 出账金额, 支出, 支取, 转出, 出账, 借方金額, 支出金額, 提款金額, 取款金额, 提款, 提出,
    Debit amount, Debit amt, Debit, Debits, Withdrawal amount, Withdrawal amt, Withdrawal, Withdrawals, Withdraw, Money out, Paid out, Amount out, Funds out, Outflow, Payments, Expense, Dr, Out, Withdrawals/Debits,
    ถอน/โอนออก, ถอน, ถอนเงิน, เงินถอน, เงินออก, รายการถอน, ยอดถอน, จำนวนเงินถอน, จำนวนเงินหักบัญชี, รายจ่าย, เดบิต]
  direction: [借贷标志, 借贷, 借贷方向, 借贷标识, 借贷标记, 借贷状态, 借贷类型, 收支, 收支标志, 收支类型, 收支方向, 收付标志, 收付方向, 收入/支出, 交易方向, 资金方向, 方向,
    Debit/Credit, Credit/Debit, Dr/Cr, Cr/Dr, D/C, C/D, Debit or credit, Credit debit indicator, Debit credit indicator, Direction, In/Out, ฝาก/ถอน, ถอน/ฝาก]
  balance: [交易后余额, 账户余额, 本次余额, 联机余额, 当前余额, 账面余额, 交易余额, 帐户余额, 余额, 结余, 餘額, 結餘, 帳戶餘額,
    Running balance, Running bal, Outstanding balance, Ledger balance, Account balance, Balance after transaction, Balance, Closing balance, Balance amount,
    ยอดเงินคงเหลือ, ยอดคงเหลือ, คงเหลือ, เงินคงเหลือ]
  serial: [账户明细编号-交易流水号, 交易流水号, 银行流水号, 流水号, 核心流水号, 主机流水号, 交易流水, 流水编号, 交易序号, 交易编号, 交易单号, 交易号, 交易参考号, 柜员流水号, 柜员交易号, 日志号, 凭证号, 凭证号码, 流水號, 交易序號,
    Transaction ID, Transaction reference number, Transaction number, Transaction no, Bank reference, Bank ref, Serial, Serial number, Serial no, เลขที่รายการ, หมายเลขรายการ]
  name: [对方户名, 对方账户名称, 对方账户名, 对方名称, 对方单位, 对方单位名称, 对方姓名, 对方账号名称, 对手户名, 对手名称, 交易对手, 交易对手名称, 交易对方, 收(付)方名称, 收付款人名称, 对手信息, 对方信息, 对方账号与户名, 对方, 對方戶名,
    Counterparty name, Counterparty, Other party, Payer/Payee, Payee/Payer, Name, ชื่อคู่ค้า, ชื่อคู่รายการ, ชื่อ]
  account: [对方账号, 对方账户, 对方帐号, 对方卡号/账号, 对方账号/卡号, 对方卡号, 对方银行账号, 对手账号, 交易对手账号, 收(付)方账号, 收(付)方帐号, 對方帳號,
    Counterparty account, Counterparty account number, Counterparty account no, Counterparty IBAN, Other party account, บัญชีคู่ค้า, เลขที่บัญชีคู่ค้า]
  payer_name: [付款人名称, 付款人户名, 付款方名称, 付款方户名, 付款户名, 付款人, 付款方, 汇款人, 汇款人名称, Payer name, Payer's name, Payer, Sender, Sender name, Remitter, ผู้โอน, ชื่อผู้โอน]
  payer_account: [付款人账号, 付款方账号, 付款账号, 汇款人账号, Payer account, Sender account, บัญชีผู้โอน]
  payee_name: [收款人名称, 收款人户名, 收款方名称, 收款方户名, 收款户名, 收款人, 收款方, Payee name, Payee's name, Payee, Beneficiary, Beneficiary name, ผู้รับ, ชื่อผู้รับ]
  payee_account: [收款人账号, 收款方账号, 收款账号, Payee account, Payee account number, Beneficiary account, บัญชีผู้รับ]
  sub_account: [子账号, 子账户, 子账户号, 子账户账号, 虚拟账号, 虚拟子账号, 虚拟账户, 虚拟户编号, 记账子单元, Sub-account, Sub-account number, Virtual account, Virtual account number, บัญชีย่อย]
  memo: [摘要, 交易摘要, 摘要说明, 摘要描述, 交易名称, 交易说明, 交易描述, 交易详情, 用途, 交易用途, 附言, 交易附言, 客户附言, 银行附言, 客户摘要, 业务摘要, 其它摘要, 扩展摘要, 摘要/附言, 附言/用途, 用途/附言, 交易地点/附言, 备注, 交易备注, 留言, 说明, 商品, 商品说明, 備註, 說明, 交易說明,
    Description, Transaction description, Descriptions, Details, Transaction details, Narrative, Narration, Particulars, Memo, Purpose, Remark, Remarks, Transaction remarks, Note, Notes, Message, Comment,
    รายการ, รายละเอียด, รายละเอียดรายการ, คำอธิบาย, หมายเหตุ, บันทึกช่วยจำ]
  reference: [客户业务编号, 业务参考号, 企业流水号, 客户参考号, 参考号, Customer reference, Payment reference, End to end ID, Reference, Reference number, Reference no, Chq./Ref.No., Ref, Ref no, เลขที่อ้างอิง, หมายเลขอ้างอิง]
  reversal: [冲账标志, 冲正标志, 冲补账标志, 抹账标志, 退汇标志, Reversal, Reversal indicator]
  currency: [记账币种, 入账币种, 入账货币, 币种, 币别, 货币, 交易币种, 交易货币, 幣別, 幣種, Billing currency, Account currency, Currency, Currency code, Ccy, สกุลเงิน]
  own_account: [本方账号, 我方账号, 本方账户, 本方帐号, 查询账号, 企业账号, Own account, Our account]
  # Ours in a bank's export, but it may be the other party's in a list made by hand.
  any_account: [账号, 帐号, 银行账号, 帳號, Account number, Account no, เลขที่บัญชี]
  status: [交易状态, 状态, 当前状态, Status, State, Transaction status, สถานะ]

# A column named by an amount and one of these, as in 记账金额(收入), holds one side only.
sides:
  in: [收入, 存入, 转入, 贷, 贷方, credit, cr, deposit, in, ฝาก]
  out: [支出, 支取, 转出, 借, 借方, debit, dr, withdrawal, out, ถอน]

# Values of cells.
words:
  # Headings under which only the bank writes.
  summary: [摘要, 交易摘要, 摘要说明, 摘要描述, 交易名称]
  in: [贷, 贷方, 貸, 贷记, 收, 收入, 存入, 转入, 入, 进, 入账, 来账, 来帐, 收款, C, Cr, Crdt, Credit, Deposit, In, Income, ฝาก, ฝากเงิน, เงินเข้า, รับ]
  out: [借, 借方, 借记, 支, 付, 支出, 支取, 转出, 出, 出账, 往账, 往帐, 付款, D, Dr, Db, Dbit, Debit, Withdrawal, Out, Expense, ถอน, ถอนเงิน, เงินออก, จ่าย]
  "no": ["0", "N", "No", "False", 否, 正常, 无, 非冲账]
  not_booked: [Pending, Failed, Declined, Cancelled, Canceled, Reverted, Rejected, 失败, 交易失败, 交易关闭, 处理中, 未入账, 待入账, รอดำเนินการ, ไม่สำเร็จ]
  subtotal: [本日合计, 本月合计, 本年累计, 本页合计, 本页小计, 日小计, 日合计, 月小计, 小计, 累计, 过次页, Subtotal, Page total, Daily total]

# Labels around the table.
labels:
  account: [账号, 帐号, 账户, 账户账号, 银行账号, 查询账号, 本方账号, 企业账号, 客户账号, 卡号, 账号/卡号, 卡号/账号, 账(卡)号, 帳號,
    Account, Account number, Account no, A/C no, IBAN, เลขที่บัญชี, เลขบัญชี, หมายเลขบัญชี, เลขที่บัญชีเงินฝาก]
  currency: [币种, 币别, 货币, 账户币种, 卡内账户, 幣別, Currency, Account currency, Ccy, สกุลเงิน]
  opening: [期初余额, 上期余额, 起始余额, 对账单期初余额, 上期结余, 上期结转, 承前, 承前余额, 承上页, 承前页, 期初餘額,
    Opening balance, Beginning balance, Starting balance, Previous balance, Balance brought forward, Brought forward, Balance forward, Balance B/F, B/F, ยอดยกมา, ยอดเงินคงเหลือยกมา]
  closing: [期末余额, 本期余额, 对账单余额, 对账单期末余额, 期末餘額, Closing balance, Closing bal, Ending balance, Balance carried forward, Carried forward, Balance C/F, C/F, ยอดยกไป]
  from: [起始日期, 起始时间, 开始日期, 查询开始日期, 查询起始日期, From, From date, Start date, ตั้งแต่วันที่]
  to: [截止日期, 终止时间, 截至日期, 结束日期, 终止日期, 查询结束日期, 查询截止日期, To, To date, End date, ถึงวันที่]
  period: [起止日期, 起止时间, 查询日期, 查询期间, 查询时间范围, 查询起止日期, 日期范围, 时间范围, 对账期间, 账单周期, 期间, Period, Statement period, Date range, รอบระหว่างวันที่, ช่วงวันที่, ระหว่างวันที่]
  total_in: [总收入金额, 总收入, 收入合计, 收入总额, 收入总金额, 收入金额合计, 贷方合计, 贷方发生总额, 贷方发生额合计, 贷方累计发生额, 贷方总金额, 贷方金额合计, 贷方交易金额, 贷方发生额汇总,
    Total credits, Total credit, Total credit amount, Total deposits, Total deposit, รวมฝาก, รวมฝากเงิน]
  total_out: [总支出金额, 总支出, 支出合计, 支出总额, 支出总金额, 支出金额合计, 借方合计, 借方发生总额, 借方发生额合计, 借方累计发生额, 借方总金额, 借方金额合计, 借方交易金额, 借方发生额汇总,
    Total debits, Total debit, Total debit amount, Total withdrawals, Total withdrawal, รวมถอน, รวมถอนเงิน]
  count: [总笔数, 交易总笔数, 合计笔数]
  # Known only so that they are not taken for values or lines.
  other: [户名, 账户名称, 账户户名, 开户行, 开户机构, 笔数, 总收入笔数, 总支出笔数, 收入笔数, 支出笔数, 收入总笔数, 支出总笔数, 借方笔数, 贷方笔数, 借方发生总笔数, 贷方发生总笔数, 借方交易笔数, 贷方交易笔数,
    打印时间, 打印日期, 导出时间, 下载日期, Account name, Available balance, ชื่อบัญชี]

# What a bank's file does not show about itself. A layout is known by having all these headers.
layouts:
  - {bank: PSBC, headers: [记账日期, 支出金额, 收入金额, 交易流水号], minus_reverses: true}
  - {bank: SCB, headers: [Date, Withdrawal, Deposits, Balance, Description], date_order: dmy}
  - {bank: KBank, headers: [Date, Withdrawal, Deposit, Outstanding Balance], date_order: dmy}
