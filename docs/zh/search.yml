# What search knows beyond the text of the pages. See docs/en/search.yml, which also applies.

# OpenCC's conversion from the characters that a reader may type to those of the pages.
opencc: tw2s

ignored: >-
  是什么, 什么是, 什么意思, 什么, 是不是, 有没有, 能不能, 可不可以, 怎么办, 怎么样, 怎么, 怎样, 如何, 哪些, 哪个, 哪里,
  哪一个, 是否, 可以, 能否, 应该, 需要, 请问, 我想, 想要, 我的, 我们, 知道, 这个, 那个, 这样, 一下, 还是, 或者,
  以及, 进行, 使用, 关于, 时候, 到底, 给出, 得到, 出来, 介绍, 的, 了, 吗, 呢, 啊, 吧, 是, 在, 和, 与, 或, 把,
  被, 给, 对, 用, 有, 能, 要, 想, 我, 里, 中, 个, 些, 做, 看, 很, 太, 最, 都, 也, 就, 这, 那, 从, 到, 为, 成, 啥, 咋

# Words of Taiwan and Hong Kong are written here in simplified characters too.
synonyms:
  - 特征, 变量, 变数, 自变量, 字段, 栏位, 属性, 因素, 因子, 列, feature
  - 样本, 实例, 记录, 客户, 用户, 患者, 个体, 行, row
  - 数据, 资料, data
  - 重要性, 重要度, 重要程度, 重要, 关键, importance
  - 效应, 影响, 效果, effect
  - 画图, 绘图, 绘制, 画出, 作图, 可视化, 视觉化, 图表, 图片, 图形, 图像, 画, 图, plot
  - 解释, 解读, 理解, 怎么看, 看懂, 读懂, 含义, explain
  - 为什么, 为何, 为啥, 原因, 理由
  - 单个, 一个, 某个, 单条, 一条, 单一, 单次
  - 两个, 2个, 二维, 两两, 2D, 双
  - 三个, 3个, 第三个
  - 三维, 3D, 立体
  - 多个, 几个, 多种, 不同
  - 所有, 全部, 每个, 各个, 批量
  - 比较, 对比, 区别, 差别, 差异, 不一样, 不一致
  - 排序, 排名, 排行
  - 部分依赖, 偏依赖, 部份依赖, 部分相依, 部分依存, 局部依赖, 部分相关, PDP, partial dependence
  - 个体条件期望, 个别条件期望, 冰图, ICE
  - 累积局部效应, 累计局部效应, ALE
  - 置换, 排列, 打乱, 置乱, 洗牌, 互换, permutation
  - 袋外, 包外, OOB, out-of-bag
  - 不纯度, 基尼, 吉尼, 杂质, MDI, Gini
  - 逻辑回归, 逻辑斯蒂回归, 逻辑斯谛回归, 罗吉斯回归, 逻辑斯回归, 对率回归, logistic 回归, logistic regression
  - 权重, 系数, coefficient
  - 置信区间, 信赖区间, 误差棒, 误差线, 误差带, confidence interval
  - 不确定性, 稳定性, 不稳定, 波动
  - 几率比, 优势比, 比值比, 胜算比, 发生比, OR 值, odds ratio
  - 概率, 机率, probability
  - 相关, 相关性, 关联, 共线, 共线性, correlation
  - 交互作用, 交互效应, 相互作用, 交互, interaction
  - 交互式, 互动, interactive
  - 类别特征, 分类变量, 分类特征, 类别变量, 类别变数, 类别型, 离散, categorical
  - 独热, 哑变量, 虚拟变量, 虚拟变数, one-hot, dummy
  - 缺失值, 缺失, 空值, 遗漏值, 遗失值, 缺值, NaN, missing
  - 评分, 指标, 得分, 分数, 评价, 评估, metric
  - 测试集, 验证集, 留出, 测试数据
  - 训练集, 训练数据, 训练样本
  - 过拟合, 过度拟合, 过度配适, overfitting
  - 删掉, 删除, 去掉, 剔除, 移除, 去除
  - 没用, 无用, 多余, 不重要
  - 速度, 加速, 提速, 耗时, 效率, 慢, 快
  - 保存, 导出, 汇出, 储存
  - 转换, 转成, 转为, 转
  - 读取, 导入, 加载, 载入, 汇入, 读入
  - 文件, 档案
  - 误区, 陷阱, 注意事项, 坑
  - 误导, 不可靠, 不准, 有偏, 偏差, 失真
  - 缺点, 局限, 缺陷
  - 流水线, 管道, 管线, pipeline
  - 热力图, 热图, heat map
  - 等高线, 等值线, contour
  - 代理, 替代模型, surrogate
  - 黑盒, 黑箱, black box
  - 神经网络, 神经网路, 深度学习, neural network
  - 提升树, 梯度提升, GBDT
  - 函数, 函式
  - 参数, 选项, 引数
  - 示例, 例子, 范例, 案例
  - 代码, 程式码
  - 字体, 字型
  - 集群, 丛集
  - 噪声, 噪音, 杂讯
  - 支持, 支援, 兼容, 适用
  - 自定义, 自订, 自选, 自己

pages:
  index: 下载, 环境配置, 依赖包, 翻译, 反馈
  api: 文档, 返回值, 随机种子
  coming-from: 与 sklearn 的区别, 结果不一致, 替代, 对应写法
  datasets: 示例数据, 数据来源, 下载数据, 模拟数据
  gallery: 示例代码, 代码片段
  glossary: 名词解释, 概念, 缩写
  mistakes: 最佳实践, 错误结论, 相关不等于因果, 数据泄露
  speed: 大数据, 数据量大, 运行时间, 内存
  supported: 支持哪些模型, 版本, 神经网络, 支持向量机, 稀疏矩阵, 日期, 样本权重, 进度条, 内存不足, 时间序列

  01_start_here: 新手, 初学者, 教程, 基础, 快速开始, 解释黑盒模型, 选哪种方法
  02_linear_regression: 解释回归系数, 多元回归, p 值, 显著性, t 检验, 标准化系数, 岭回归, 截距, 参考类别
  03_logistic_regression: 解释逻辑回归系数, 二分类
  04_decision_trees: 分类树, 回归树, 叶节点, 分裂, 树的深度
  05_permutation_importance: 哪些特征最重要, 重要性为负, 负数, 负值, 重要性有偏, 高基数
  06_correlated_features: 相关特征的重要性, 高度相关, 重要性被稀释, 重要性被低估, 重复特征
  07_partial_dependence: 解读部分依赖图, 边际效应, 非线性关系, 影响方向
  08_ice: PDP 是平的, 平坦, 水平线, 个体差异, 平均掩盖差异
  09_from_2d_to_3d: 两个特征的部分依赖, 交互作用图, 联合效应
  10_when_pdp_misleads: PDP 的缺点, PDP 不可靠, 特征相关时的 PDP, 不存在的样本, ALE 与 PDP 的区别, 独立性假设

  permutation_importance: 特征重要性, 最重要的特征, 影响最大的特征, 重要性排序, 驱动因素, 重要性条形图, 置换重要性
  impurity_importance: 不纯度重要性, 增益, 分裂次数, 内置重要性, 默认重要性, XGBoost 自带的重要性, 随机森林特征重要性
  drop_column: 删列重要性, 特征选择, 特征筛选, 删除没用的特征, 消融, 去掉特征重新训练
  noise_column: 随机数, 随机特征, 基线, 重要性阈值, 重要性是否显著
  out_of_bag: 袋外误差, 没有测试集, 随机森林特征重要性
  chosen_score: 自定义指标, 准确率, 召回率, 损失函数, 类别不平衡
  training_vs_held_out: 过拟合, 用训练集还是测试集, 泛化
  feature_groups: 分组重要性, 一起打乱, 独热编码的重要性, 合并重要性
  groups_from_correlation: 特征聚类, 层次聚类, 树状图, 自动分组
  correlation_heat_map: 相关矩阵, 相关性分析, 斯皮尔曼, 皮尔逊
  feature_dependence: 冗余特征, 方差膨胀因子, 多重共线性, 重复特征, 特征依赖度
  one_pdp: 画部分依赖图, 边际效应, 特征如何影响预测, 预测随特征变化, 敏感性分析
  all_features: 所有特征的 PDP, 主效应
  categories: 类别特征的 PDP, 文本列, 字符串特征
  native_categories: LightGBM 类别特征, XGBoost 类别特征, CatBoost 类别特征, 不做独热编码
  missing_values: 填补, 插补, 空白
  multiclass: 多分类, 多类别, 三分类, 指定类别, 各类的概率
  log_odds: 原始输出, 概率尺度, 链接函数
  band_from_refits: 自助法, 重抽样, PDP 的置信区间, 置信带, 曲线的不确定性
  several_models: 模型对比, 叠加曲线
  subgroups: 分组效应, 亚组, 分层, 人群, 男女, 性别, 公平性
  ice_curves: ICE 图, ICE 曲线
  centred_ice: 居中, 按特征上色, 颜色
  ale_beside_pdp: 画 ALE 图, ALE 与 PDP 的区别
  contours: 二维 PDP, 两个特征的交互作用图, 两个特征的热力图
  surface: 三维图, 响应面
  number_with_category: 数值特征与类别特征的交互, 调节效应
  rank_interactions: H 统计量, 交互强度, 找出交互作用, 哪些特征有交互
  slider: 交互式图表, 滑动条, 拖动, 旋转, 动态图
  three_feature_cube: 三个特征的交互, 三维散点
  three_feature_panels: 三个特征的交互
  three_feature_slice: 固定特征, 控制变量, 保持不变, 切片
  waterfall: 局部解释, 为什么这样预测, 预测的原因, 解释单个样本, 特征贡献, 贡献度, 分解, 归因
  effect_plot: 线性模型的特征贡献, 解释线性模型的单个预测, 箱线图
  path_on_tree: 决策树可视化, 决策路径, 落在哪个叶节点
  rules_as_text: 提取规则, 决策规则, 输出规则, 决策树转 Python 代码
  rules_as_sql: 决策树转 SQL, 数据库, 部署, 上线
  surrogate_tree: 代理模型, 近似黑盒模型, 蒸馏, 保真度, 简化模型
  weights_with_intervals: p 值, 标准误, 显著性, 回归结果表, 系数图
  odds_ratios: 森林图, 逻辑回归系数
  own_file: 读取数据, 自己的数据, 电子表格
  pipeline: 预处理, 标准化, 归一化, 原始单位, 编码后的特征名
  plain_function: 自定义模型, 任意模型, 神经网络, 预测函数, 模型融合, 集成, 对数变换
  dask_cluster: 并行, 平行运算, 分布式, 多核, 多进程, 多线程
  figure_for_paper: 保存图片, 高清, 分辨率, 矢量图, 发表, 期刊, 图的大小, 子图, 坐标轴, 标题, 字号, 样式
  cjk_labels: 中文乱码, 中文字体, 中文显示, 汉字, 方框, 方块
