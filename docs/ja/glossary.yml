# The glossary, by English term.
interpretability:
  term: 解釈可能性
  meaning: モデルがなぜその予測をするのかを、人がどこまで理解できるかの度合い。
interpretable model:
  term: 解釈可能なモデル
  meaning: 重みや規則をそのまま読めるモデル。
model-agnostic:
  term: モデル非依存
  meaning: 予測だけを使うため、どんなモデルにも適用できること。
global / local:
  term: 大域的 / 局所的
  meaning: モデル全体について / 1 件の予測について。
feature / target:
  term: 特徴量 / 目的変数
  meaning: モデルに入力する列 / モデルが予測する列。
row, instance:
  term: インスタンス
  meaning: 乗客 1 人や 1 日分など、表の中の 1 件。
numerical / categorical feature:
  term: 量的特徴量 / カテゴリカル特徴量
  meaning: 値が数量の特徴量 / 値がラベルの特徴量。
partial dependence plot (PDP):
  term: 部分依存プロット
  meaning: すべての行で特徴量を順に同じ値へ書き換え、予測の平均を描いた図。
individual conditional expectation (ICE):
  term: 個別条件付き期待値
  meaning: 特徴量を動かしたときの 1 行ごとの予測の曲線。その平均が PDP です。
centred ICE:
  term: 中心化 ICE
  meaning: 形を比べやすいように、始点をゼロにそろえた ICE 曲線。
accumulated local effects (ALE):
  term: ALE
  meaning: 各値の近くにある行だけを少し動かし、予測の変化を積み上げて求めた効果。
interaction:
  term: 相互作用
  meaning: ある特徴量の効果が、別の特徴量の値によって変わること。
feature effect:
  term: 特徴量の効果
  meaning: 特徴量に応じて予測がどう変わるか。
grid / contour:
  term: グリッド / 等高線
  meaning: 特徴量に順に代入する値の並び / 予測が等しい点を結んだ線。
extrapolation:
  term: 外挿
  meaning: 学習データからかけ離れた行をモデルに予測させること。
feature importance:
  term: 特徴量重要度
  meaning: モデルがその特徴量にどれだけ頼っているか。効果の向きはわかりません。
permutation importance (PFI):
  term: Permutation Feature Importance（順列重要度）
  meaning: 特徴量の値を行の間でシャッフルしたときのスコアの低下。
impurity:
  term: 不純度
  meaning: 木のノードの中で、目的変数がどれだけ混ざっているか。
mean decrease in impurity:
  term: 平均不純度減少
  meaning: その特徴量による分割が、学習データ上で減らした不純度。
out-of-bag:
  term: out-of-bag
  meaning: 学習データのうち、フォレストのある木が使わなかった行。
decision tree / rule / path:
  term: 決定木 / 決定規則 / 決定パス
  meaning: 条件分岐を重ねたモデル / 1 つの終端ノードの条件 / 1 行がたどる分岐の並び。
leaf:
  term: 終端ノード
  meaning: 予測値を持つ、木の末端。
split / threshold:
  term: 分割 / 閾値
  meaning: 行を 2 つに分ける条件 / その境目となる値。
random forest:
  term: ランダムフォレスト
  meaning: 無作為に抽出した行で学習した、多数の木の平均。
linear / logistic regression:
  term: 線形回帰 / ロジスティック回帰
  meaning: 特徴量の重み付き和を、予測値とするモデル / 対数オッズとするモデル。
weight / intercept:
  term: 重み / 切片
  meaning: 特徴量が 1 単位増えたときの変化 / すべての特徴量がゼロのときの出力。
standard error:
  term: 標準誤差
  meaning: 標本を取り直したときの推定値のばらつき。データの標準偏差とは別物です。
t statistic:
  term: t 統計量
  meaning: 重みをその標準誤差で割った値。
confidence interval:
  term: 信頼区間
  meaning: 標本を何度も取り直したとき、決めた割合で真の値を含むように作った区間。
odds ratio:
  term: オッズ比
  meaning: 1 単位増えるとオッズが何倍になるか。確率の倍率ではありません。
reference category:
  term: 参照カテゴリ
  meaning: ほかのカテゴリの重みを測る基準となるカテゴリ。
multicollinearity:
  term: 多重共線性
  meaning: ある特徴量がほかの特徴量からほぼ決まり、重みが不安定になること。
training / test data:
  term: 学習データ / テストデータ
  meaning: モデルの学習に使う行 / 評価のために取り分けておく行。
overfitting:
  term: 過学習
  meaning: 新しいデータには当てはまらない、学習データの偶然まで覚えてしまうこと。
surrogate model:
  term: サロゲートモデル
  meaning: 複雑なモデルの予測をまねるように学習した単純なモデル。
