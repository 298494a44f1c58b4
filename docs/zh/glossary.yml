# The glossary, by English term.
interpretability:
  term: 可解释性
  meaning: 人能在多大程度上理解模型为何给出某个预测。
interpretable model:
  term: 可解释模型
  meaning: 权重或规则本身就能直接读懂的模型。
model-agnostic:
  term: 模型无关
  meaning: 只需要模型的预测，因此适用于任何模型。
global / local:
  term: 全局 / 局部
  meaning: 针对整个模型 / 针对单个预测。
feature / target:
  term: 特征 / 目标变量
  meaning: 模型读取的列 / 模型要预测的列。
row, instance:
  term: 样本
  meaning: 表中的一条记录，例如一名乘客或某一天。
numerical / categorical feature:
  term: 数值特征 / 类别特征
  meaning: 取值为数量的特征 / 取值为标签的特征。
partial dependence plot (PDP):
  term: 部分依赖图
  meaning: 把所有样本的某个特征依次设为各个取值，画出平均预测。
individual conditional expectation (ICE):
  term: 个体条件期望
  meaning: 单个样本的预测随某个特征变化的曲线，这些曲线的平均就是部分依赖。
centred ICE:
  term: 中心化 ICE
  meaning: 平移到从零出发的 ICE 曲线，便于比较形状。
accumulated local effects (ALE):
  term: 累积局部效应
  meaning: 只对各取值附近的样本做小幅改动，再把预测的变化累加得到的特征效应。
interaction:
  term: 特征交互
  meaning: 一个特征的效应取决于另一个特征的取值。
feature effect:
  term: 特征效应
  meaning: 预测如何随某个特征变化。
grid / contour:
  term: 网格 / 等高线
  meaning: 特征依次取的那组值 / 预测值相等的点连成的线。
extrapolation:
  term: 外推
  meaning: 在远离训练数据的区域做预测。
feature importance:
  term: 特征重要性
  meaning: 模型对某个特征的依赖程度，不反映影响的方向。
permutation importance (PFI):
  term: 置换特征重要性
  meaning: 把某个特征的取值在样本间打乱后，评分下降的幅度。
impurity:
  term: 不纯度
  meaning: 树的一个节点中目标变量的混杂程度。
mean decrease in impurity:
  term: 平均不纯度减少
  meaning: 按某个特征所做的分割在训练集上减少的不纯度。
out-of-bag:
  term: 袋外
  meaning: 森林中某棵树没有抽到的训练样本。
decision tree / rule / path:
  term: 决策树 / 决策规则 / 决策路径
  meaning: 由层层判断构成的模型 / 一个叶节点的条件 / 一个样本经过的判断。
leaf:
  term: 叶节点
  meaning: 树的末端，存放预测值。
split / threshold:
  term: 分割 / 阈值
  meaning: 把样本一分为二的判断 / 判断时用来比较的值。
random forest:
  term: 随机森林
  meaning: 多棵树的平均，每棵树都用随机抽取的样本训练。
linear / logistic regression:
  term: 线性回归 / 逻辑回归
  meaning: 以特征的加权和作为预测值 / 作为对数几率。
weight / intercept:
  term: 权重 / 截距
  meaning: 特征每增加一个单位带来的变化 / 所有特征为零时的输出。
standard error:
  term: 标准误
  meaning: 重复抽样时估计值的波动大小，不是数据的标准差。
t statistic:
  term: t 统计量
  meaning: 权重除以它的标准误。
confidence interval:
  term: 置信区间
  meaning: 反复抽样时，按给定比例包含真值的区间。
odds ratio:
  term: 几率比（又称优势比）
  meaning: 特征每增加一个单位，几率（而非概率）变为原来的多少倍。
reference category:
  term: 参考类别
  meaning: 作为基准的类别，其他类别的权重都相对于它而言。
multicollinearity:
  term: 多重共线性
  meaning: 一些特征几乎可由其他特征线性表示，导致权重不稳定。
training / test data:
  term: 训练集 / 测试集
  meaning: 用来训练模型的样本 / 留出来评估模型的样本。
overfitting:
  term: 过拟合
  meaning: 学到了训练集中的偶然规律，在新样本上并不成立。
surrogate model:
  term: 代理模型
  meaning: 为模仿复杂模型的预测而训练的简单模型。
