version: 2 # expect: invalid-context
备注: 这位客户上个月买过三次家具，其中两次申请了退款，一次换货
