"The file cannot be downloaded yet, because of payout {0}. {1} Open that payout, and match it to its debit, cancel it or ask to send it all the same.": "因付款 {0}，本文件暂不能下载。{1}请打开该笔付款，将其与银行扣款勾对、撤销，或申请仍然发送。"
"Payout {0} is left out of the file {1}, since it was “{2}” before anyone downloaded it.": "付款 {0} 在文件下载前已为“{2}”，不再列入文件 {1}。"
