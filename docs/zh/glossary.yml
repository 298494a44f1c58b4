# The glossary, by English term. The page keeps this order: Latin letters, then by pinyin.
AUC:
  term: AUC
  meaning: ROC 曲线下的面积，即随机取一个正例和一个负例，正例的预测值更高的概率。1 为完美，0.5 相当于瞎猜。
Brier score:
  term: Brier 分数
  meaning: 预测概率的均方误差，越低越好。
Friedman's H:
  term: Friedman 的 H 统计量
  meaning: 衡量特征交互的指标：两个特征的联合效应中，各自的效应解释不了的那部分所占的比例。
lasso:
  term: Lasso
  meaning: 带惩罚项的线性模型，会把用处最小的权重恰好压到零。
LIME:
  term: LIME
  meaning: 在一个样本附近用简单模型拟合预测值，以此解释单个预测的方法。
p-value:
  term: p 值
  meaning: 假如真实权重为零，仅凭偶然得到离零这么远的权重的概率。它不是“没有效应”的概率。
R²:
  term: R²（决定系数）
  meaning: 模型能解释的目标变量方差的比例。预测完全准确时为 1，总是猜平均值时为 0，更差则为负。
RMSE:
  term: RMSE（均方根误差）
  meaning: 预测误差的典型大小，单位与目标变量相同。
SHAP:
  term: SHAP
  meaning: 把一次预测分摊给各个特征的方法，对特征加入的所有顺序取平均。
t statistic:
  term: t 统计量
  meaning: 权重除以它的标准误。
percentile:
  term: 百分位数
  meaning: 有给定比例的样本低于它的那个值。例如，5% 的样本低于第 5 百分位数。
standard deviation:
  term: 标准差
  meaning: 一列的取值偏离其平均值的典型距离。
standard error:
  term: 标准误
  meaning: 重复抽样时估计值的波动大小，不是数据的标准差。
impurity:
  term: 不纯度
  meaning: 树的一个节点中目标变量的混杂程度。
partial dependence plot (PDP):
  term: 部分依赖图（PDP）
  meaning: 把所有样本的某个特征依次设为各个取值，画出平均预测。
reference category:
  term: 参考类别
  meaning: 作为基准的类别，其他类别的权重都相对于它而言。
held-out rows:
  term: 测试集（留出样本）
  meaning: 不参与训练、专门留出来评估模型的样本。
penalty:
  term: 惩罚项（正则化）
  meaning: 训练时对较大的权重施加的代价，使权重向零收缩。
resampling:
  term: 重抽样（自助法）
  meaning: 从原有样本中有放回地抽出同样多的样本：有的被重复抽到，有的一次也没抽到。
surrogate model:
  term: 代理模型
  meaning: 为模仿复杂模型的预测而训练的简单模型。
out-of-bag:
  term: 袋外
  meaning: 森林中某棵树没有抽到的训练样本。
monotone:
  term: 单调
  meaning: 随着特征增大，只升不降或只降不升。
contour:
  term: 等高线
  meaning: 预测值相等的点连成的线，读法与地形图相同。
log-odds:
  term: 对数几率
  meaning: 几率的对数，即 log(p / (1 − p))。它把概率 p 拉伸到整个数轴：0 表示机会各半，2.2 约为 90%。
log loss:
  term: 对数损失
  meaning: 衡量预测概率的误差，越是自信的错误，扣分越重。越低越好。
multicollinearity:
  term: 多重共线性
  meaning: 一些特征几乎可由其他特征线性表示，导致权重不稳定。
variance:
  term: 方差
  meaning: 取值的分散程度，即各取值与平均值之差的平方的平均。
split:
  term: 分割
  meaning: 树中把样本一分为二的判断。
individual conditional expectation (ICE):
  term: 个体条件期望（ICE）
  meaning: 单个样本的预测随某个特征变化的曲线，这些曲线的平均就是部分依赖。
generalised additive model (GAM):
  term: 广义加性模型（GAM）
  meaning: 为每个特征各拟合一条曲线，再把它们相加的模型。
overfitting:
  term: 过拟合
  meaning: 学到了训练集中的偶然规律，在新样本上并不成立。
odds:
  term: 几率
  meaning: 事件发生的概率与不发生的概率之比。概率 0.75 对应的几率是 3。
odds ratio:
  term: 几率比（又称优势比）
  meaning: 特征每增加一个单位，几率（而非概率）变为原来的多少倍。
cross-validation:
  term: 交叉验证
  meaning: 把样本分成几份（称为折），每一折都用其余各折训练的模型来评分。
intercept:
  term: 截距
  meaning: 所有数值特征为零、所有类别特征取参考类别时，线性模型的输出。
local:
  term: 局部
  meaning: 针对单个样本的预测。
decision rule:
  term: 决策规则
  meaning: 通往一个叶节点的全部条件。
decision path:
  term: 决策路径
  meaning: 一个样本从根节点到叶节点经过的判断。
decision tree:
  term: 决策树
  meaning: 通过层层条件判断得出预测的模型。
interpretable model:
  term: 可解释模型
  meaning: 权重或规则本身就能直接读懂的模型。
interpretability:
  term: 可解释性
  meaning: 人能在多大程度上理解模型为何给出某个预测。
categorical feature:
  term: 类别特征
  meaning: 取值为标签的特征，例如季节。
accumulated local effects (ALE):
  term: 累积局部效应（ALE）
  meaning: 只对各取值附近的样本做小幅改动，再把预测的变化累加得到的特征效应。
pipeline:
  term: 流水线
  meaning: 把预处理步骤和模型连成一个整体，一起训练、一起预测。
logistic regression:
  term: 逻辑回归
  meaning: 以特征的加权和作为对数几率的分类模型。
model-agnostic:
  term: 模型无关
  meaning: 只需要模型的预测，因此适用于任何模型。
target:
  term: 目标变量
  meaning: 模型要预测的列。
mean decrease in impurity:
  term: 平均不纯度减少
  meaning: 按某个特征所做的分割在训练集上减少的不纯度。
global:
  term: 全局
  meaning: 针对整个模型，概括它在大量样本上的表现。
weight:
  term: 权重（回归系数）
  meaning: 特征每增加一个单位时，线性模型输出的变化。
numerical feature:
  term: 数值特征
  meaning: 取值为数量的特征，例如气温。
random forest:
  term: 随机森林
  meaning: 多棵树的平均，每棵树都用随机抽取的样本训练。
seed:
  term: 随机种子
  meaning: 用来固定随机选择、使结果可以重现的数，即 scikit-learn 中的 random_state。
feature:
  term: 特征
  meaning: 模型读取的列。
interaction:
  term: 特征交互
  meaning: 一个特征的效应取决于另一个特征的取值。
feature effect:
  term: 特征效应
  meaning: 预测如何随某个特征变化。
feature importance:
  term: 特征重要性
  meaning: 模型对某个特征的依赖程度，不反映影响的方向。
gradient boosting:
  term: 梯度提升
  meaning: 把许多小树相加，每棵树都用来纠正前面的树留下的误差。LightGBM、XGBoost 和 CatBoost 训练的都是这种提升树。
extrapolation:
  term: 外推
  meaning: 在远离训练数据的区域做预测。
grid:
  term: 网格
  meaning: 特征依次取的那组值。
linear regression:
  term: 线性回归
  meaning: 以特征的加权和作为预测值的模型。
learning rate:
  term: 学习率
  meaning: 梯度提升中，每棵新树给出的修正被采纳的比例。学习率越小，需要的树越多。
training rows:
  term: 训练集
  meaning: 用来训练模型的样本。
row, instance:
  term: 样本
  meaning: 表中的一条记录，例如一名乘客或某一天。
leaf:
  term: 叶节点
  meaning: 树的末端，存放预测值。
threshold:
  term: 阈值
  meaning: 分割时用来与特征比较的值。
early stopping:
  term: 早停
  meaning: 验证集上的评分不再改善时，就不再添加新的树。
recall:
  term: 召回率
  meaning: 真正的正例中，被模型找出来的比例。
permutation importance (PFI):
  term: 置换特征重要性（PFI）
  meaning: 把某个特征的取值在样本间打乱后，评分下降的幅度。
confidence interval:
  term: 置信区间
  meaning: 反复抽样时，按给定比例包含真值的区间。
centred ICE:
  term: 中心化 ICE
  meaning: 平移到从零出发的 ICE 曲线，便于比较形状。
accuracy:
  term: 准确率
  meaning: 类别预测正确的样本所占的比例。
